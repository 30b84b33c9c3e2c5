#include "runtime/settings/settings.hpp"

#include "base/error.hpp"
#include "config/guarded_files.hpp"
#include "config/path_notes.hpp"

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
    // Yolo outlasts this runtime, so the knowledge that there were rules to hold it back must too.
    const config::PathNotes with_rules(m_home.state_folder / "had-rules");
    const bool noted = with_rules.find(file).has_value();
    const bool had_rules = loaded.had_rules || noted;
    // An editor that is saving, or git that is switching branches, leaves no file or an empty one for a moment.
    if (had_rules && !present) {
        loaded.problem =
            quoted_path(file) + " had rules, and has gone; put it back, or leave an empty file there to have none";
    } else if (had_rules && text.empty() && loaded.stamp->recent) {
        loaded.problem =
            quoted_path(file) + " had rules, and was emptied less than a second before, so it may have been half saved";
    } else {
        loaded.had_rules = loaded.config.has_rules;
        // A full disk must not make a good config wrong. Without a stamp, the next use tries again.
        if (loaded.had_rules != noted &&
            attempt([&] { noted ? with_rules.erase(file) : with_rules.set(file, file.native()); }))
            loaded.stamp.reset();
    }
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
