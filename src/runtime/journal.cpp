#include "runtime/journal.hpp"

#include "base/error.hpp"

#include <chrono>
#include <map>

namespace muntin::runtime {
namespace {

// Months of heavy use, in some tens of megabytes.
constexpr std::int64_t entries_kept = 200'000;
constexpr std::int64_t entries_between_prunings = 1000;
constexpr std::size_t longest_excerpt = 4096;

} // namespace

Journal::Journal(sql::Database& database) : m_database(database) {
    auto rows = m_database.query("SELECT max(seq) FROM journal");
    rows.next();
    m_last = rows.integer(0).value_or(0);
}

std::int64_t Journal::record(std::string_view type, const std::string& session, const json::object& facts) {
    const auto seq = ++m_last;
    const auto text = protocol::json_text(facts);
    m_database.run("INSERT INTO journal VALUES (?, ?, ?, ?, ?)", {seq, wall_time(), type, session, text});
    if (seq % entries_between_prunings == 0)
        m_database.run("DELETE FROM journal WHERE seq <= ?", {seq - entries_kept});
    return seq;
}

std::int64_t Journal::note(std::string_view type, const std::string& session, const json::object& facts) {
    attempt([&] { record(type, session, facts); });
    return m_last;
}

std::string Journal::note_proposal(const std::string& session, const protocol::Proposal& proposal) {
    return 'p' + std::to_string(note("proposal", session,
                                     {{"kind", proposal.kind}, {"subject", excerpt(proposal.subject.unescaped())}}));
}

json::array Journal::audit(std::int64_t since, const std::optional<std::string>& session) {
    json::array entries;
    std::map<std::int64_t, std::size_t> places;
    auto rows =
        m_database.query("SELECT seq, time, type, session, facts FROM journal WHERE time >= ?1 AND (?2 IS NULL OR "
                         "session = ?2) AND type IN ('action', 'outcome', 'turn_ended') ORDER BY seq",
                         {since, sql::nullable(session)});
    while (rows.next()) {
        const auto type = rows.text(2);
        auto facts = protocol::parse_json(rows.text(4));
        if (type == "outcome") {
            if (const auto place = places.find(facts.at("of").as_int64()); place != places.end()) {
                for (const auto* key : {"outcome", "reason"})
                    entries[place->second].get_object()[key] = facts.at(key);
            }
            continue;
        }
        json::object entry{{"seq", rows.integer(0).value_or(0)},
                           {"time", static_cast<double>(rows.integer(1).value_or(0)) / 1000},
                           {"type", type},
                           {"session", rows.text(3)}};
        entry.insert(facts.get_object().begin(), facts.get_object().end());
        // It stays so if the runtime was killed before it saw the result.
        entry.insert({{"outcome", "uncertain"}, {"reason", nullptr}});
        places[rows.integer(0).value_or(0)] = entries.size();
        entries.push_back(std::move(entry));
    }
    return entries;
}

std::int64_t wall_time() {
    using namespace std::chrono;
    return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

json::value excerpt(const std::string& text) {
    return protocol::to_json(text.size() > longest_excerpt ? text.substr(0, longest_excerpt) + "…" : text);
}

} // namespace muntin::runtime
