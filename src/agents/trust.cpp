#include "agents/trust.hpp"

#include "agents/ask_rules.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/glob.hpp"
#include "base/json_file.hpp"

namespace muntin::agents {
namespace {

// The keys at the top of a JSON file. In any other file each line that is no comment gives one, so a TOML table's
// heading does too.
std::vector<std::string> keys_in(const Path& file, const std::string& text) {
    std::vector<std::string> keys;
    if (file.extension() == ".json" || file.extension() == ".jsonc") {
        for (const auto& [key, value] : JsonNode::parse(text, file).members())
            keys.push_back(key);
        return keys;
    }
    for (const auto line : lines_of(text)) {
        if (const auto entry = trimmed(line); !entry.empty() && !entry.starts_with('#'))
            keys.emplace_back(trimmed(entry.substr(0, entry.find('='))));
    }
    return keys;
}

std::optional<std::string> what_it_runs(const StartUpFile& kind, const Path& file) {
    std::error_code failure;
    const auto type = status(file, failure).type();
    if (type == std::filesystem::file_type::not_found)
        return std::nullopt;
    // A folder called .env holds Python, and no variables.
    if (type == std::filesystem::file_type::directory && (kind.harmful || std::filesystem::is_empty(file, failure)))
        return std::nullopt;
    if (!kind.harmless && !kind.harmful)
        return "holds what an agent may run as it starts";
    const auto text = read_settings(file);
    std::vector<std::string> keys;
    if (!text || (!trimmed(*text).empty() && attempt([&] { keys = keys_in(file, *text); })))
        return "cannot be read, and may have an agent run something as it starts";
    for (const auto& key : keys) {
        if (kind.harmful ? kind.harmful->matches(key) : !kind.harmless->matches(key))
            return formatted("sets {}, which may have an agent run something as it starts", quoted_text(key));
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> what_runs_at_start(const Agent& agent, const std::vector<Path>& folders) {
    for (const auto& folder : folders) {
        for (const auto& kind : agent.start_up_files) {
            for (const auto& file : matching_paths(folder, kind.pattern)) {
                if (const auto finding = what_it_runs(kind, file))
                    return formatted("{} {}", quoted_path(file), *finding);
            }
        }
    }
    return std::nullopt;
}

} // namespace muntin::agents
