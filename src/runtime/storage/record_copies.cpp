#include "runtime/storage/record_copies.hpp"

#include "base/error.hpp"
#include "protocol/daemon.hpp"

#include <algorithm>

namespace muntin::runtime {

namespace fs = std::filesystem;

void RecordCopies::save(SessionRecord record) {
    // These change with every turn, and would cost a file each time. An unconfirmed answer is the safe guess.
    record.unread = 0;
    record.usage = {};
    record.answer_unconfirmed = true;
    auto text = protocol::json_text(to_json(record));
    if (auto& written = m_written[record.id]; text != written) {
        replace_file(m_home.record_copy({record.id}), text);
        written = std::move(text);
    }
}

void RecordCopies::forget(const std::string& id) {
    m_written.erase(id);
    m_home.delete_host_files({id});
}

std::vector<SessionRecord> RecordCopies::missing_from(const std::vector<SessionRecord>& known) const {
    std::multimap<fs::file_time_type, protocol::HostId> unknown;
    std::error_code ignored;
    for (const auto& file : fs::directory_iterator(m_home.hosts_folder(), ignored)) {
        const std::string id = file.path().stem();
        if (file.path() == m_home.record_copy({id}) && std::ranges::count(known, id, &SessionRecord::id) == 0)
            attempt([&] { unknown.emplace(file.last_write_time(), protocol::HostId::parse(id)); });
    }

    std::vector<SessionRecord> missing;
    for (const auto& entry : unknown) {
        const auto& id = entry.second;
        // If the copy is damaged too, nothing is known of the program, so it is trusted with the least.
        SessionRecord record{{.id = id.text, .name = "recovered-" + id.text, .cwd = "/"}};
        record.started_by_agent = true;
        const bool read =
            !attempt([&] { record = record_from(protocol::parse_json(read_file(m_home.record_copy(id)))); });
        const auto has_name = [&](const SessionRecord& other) { return other.name == record.name; };
        const bool is_free = std::ranges::none_of(known, has_name) && std::ranges::none_of(missing, has_name);
        if ((read && is_free) || protocol::connect_to_host(m_home, id))
            missing.push_back(std::move(record));
    }
    return missing;
}

} // namespace muntin::runtime
