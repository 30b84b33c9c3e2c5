#pragma once

#include "config/config.hpp"
#include "protocol/home.hpp"
#include "runtime/session.hpp"

namespace muntin::runtime {

// The config that applies to each session, read again whenever its file changes.
class Settings {
public:
    Settings(protocol::Home home, const agents::Catalog& catalog) : m_home(std::move(home)), m_catalog(catalog) {}

    // A file that has become wrong leaves the last good one in force. Not to be kept across a wait.
    const config::Config& of(const SessionRecord& session);
    // False while the file is wrong and this runtime has never seen it right, so that its cap is not known.
    bool known(const SessionRecord& session);
    // Why the file is wrong now, if it is.
    std::optional<std::string> problem_of(const SessionRecord& session);
    // Why each file that was last found wrong is.
    std::vector<std::string> problems() const;
    // The files through which an agent could give itself more than the rules do.
    std::vector<Path> guarded_files(const Session& session) const;

private:
    Path file_of(const SessionRecord& session) const { return session.config_file.value_or(m_home.config_file()); }

    struct Loaded {
        config::Config config;
        std::optional<std::filesystem::file_time_type> written;
        std::optional<std::string> problem;
        bool was_good = false;
    };

    protocol::Home m_home;
    const agents::Catalog& m_catalog;
    std::map<Path, Loaded> m_files;
};

} // namespace muntin::runtime
