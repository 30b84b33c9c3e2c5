#pragma once

#include "config/config.hpp"
#include "protocol/home.hpp"
#include "runtime/sessions/session.hpp"
#include "runtime/settings/current_catalog.hpp"

namespace muntin::runtime {

// The config that applies to each session, read again whenever its file, or an agent's, changes.
class Settings {
public:
    Settings(protocol::Home home, const CurrentCatalog& catalog) : m_home(std::move(home)), m_catalog(catalog) {}

    // A file that has become wrong leaves the last good one in force. Not to be kept across a wait.
    const config::Config& of(const SessionRecord& session);
    // False while the file is wrong and this runtime has never seen it right, so that its cap is not known.
    bool known(const SessionRecord& session);
    // Why the rules in force may not be the ones that the user means: the file is wrong, or has gone with its rules.
    std::optional<std::string> problem_of(const SessionRecord& session);
    // Why each file that was last found wrong is.
    std::vector<std::string> problems() const;
    // The files through which an agent could give itself more than the rules do.
    std::vector<Path> guarded_files(const Session& session) const;

private:
    Path file_of(const SessionRecord& session) const { return session.config_file.value_or(m_home.config_file()); }

    struct Loaded {
        config::Config config;
        // What the config was made from: the file, and the agents' files.
        std::optional<FileStamp> stamp;
        std::optional<std::string> text;
        std::size_t generation = 0;
        std::optional<std::string> problem;
        bool was_good = false;
        bool had_rules = false;
    };

    void load(const Path& file, Loaded& loaded) const;

    protocol::Home m_home;
    const CurrentCatalog& m_catalog;
    std::map<Path, Loaded> m_files;
};

} // namespace muntin::runtime
