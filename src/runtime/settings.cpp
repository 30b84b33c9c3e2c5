#include "runtime/settings.hpp"

#include "base/error.hpp"
#include "base/home_folder.hpp"

namespace muntin::runtime {

const config::Config& Settings::of(const SessionRecord& session) {
    const auto file = file_of(session);
    auto& loaded = m_files[file];
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(file, missing);
    if (std::exchange(loaded.written, written) != written) {
        const auto failure = attempt([&] {
            // Only the usual file may be absent.
            loaded.config = config::load(missing && !session.config_file ? std::nullopt : std::optional(file),
                                         m_catalog, own_environment());
        });
        loaded.problem = failure ? std::optional(failure->what()) : std::nullopt;
        loaded.was_good |= !failure;
    }
    return loaded.config;
}

bool Settings::known(const SessionRecord& session) {
    of(session);
    return m_files[file_of(session)].was_good;
}

std::optional<std::string> Settings::problem_of(const SessionRecord& session) {
    of(session);
    return m_files[file_of(session)].problem;
}

std::vector<Path> Settings::guarded_files(const Session& session) const {
    std::vector<Path> files{file_of(session.record), m_home.config_file(), m_home.agent_rules_folder(),
                            m_home.state_folder};
    const auto environment = own_environment();
    for (const auto& agent : m_catalog.agents()) {
        for (const auto& file : agent.settings_files)
            files.push_back(expanded_path(file, environment));
    }
    return files;
}

std::vector<std::string> Settings::problems() const {
    std::vector<std::string> problems;
    for (const auto& [file, loaded] : m_files) {
        if (loaded.problem)
            problems.push_back(*loaded.problem);
    }
    return problems;
}

} // namespace muntin::runtime
