#include "runtime/settings/settings.hpp"

#include "base/error.hpp"
#include "config/guarded_files.hpp"

namespace muntin::runtime {

const config::Config& Settings::of(const SessionRecord& session) {
    const auto file = file_of(session);
    auto& loaded = m_files[file];
    const auto stamp = FileStamp::of(file);
    // A link that leads nowhere has the same stamp as no file at all.
    if (loaded.stamp != stamp || !stamp.exists() || loaded.generation != m_catalog.generation()) {
        loaded.stamp = stamp;
        if (const auto failure = attempt([&] { load(file, loaded); })) {
            loaded.problem = failure->what();
            loaded.text.reset();
        }
    }
    return loaded.config;
}

void Settings::load(const Path& file, Loaded& loaded) const {
    const bool same_agents = std::exchange(loaded.generation, m_catalog.generation()) == m_catalog.generation();
    // Only the usual file may be absent.
    const bool present = file != m_home.config_file() || is_present(file);
    auto text = present ? JsonNode::text_of(file) : "";
    // Loading the same rules again would make every judgement by them look out of date.
    if (!same_agents || text != loaded.text)
        loaded.config = config::load(present ? std::optional(file) : std::nullopt, m_catalog.get(), own_environment());
    loaded.was_good = true;
    loaded.problem.reset();
    // An editor that is saving, or git that is switching branches, leaves no file or an empty one for a moment.
    if (loaded.had_rules && text.empty() && (!present || loaded.stamp->recent))
        loaded.problem =
            quoted_path(file) + " had rules, and has gone; put it back, or leave an empty file there to have none";
    else
        loaded.had_rules = loaded.config.has_rules;
    loaded.text = std::move(text);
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
    return config::guarded_files(file_of(session.record), m_home, m_catalog.get());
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
