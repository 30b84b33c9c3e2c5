#include "approval/yolo/knowledge.hpp"

#include "approval/word.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace muntin::approval {
namespace {

constexpr auto embedded = std::to_array<std::pair<const char*, const char*>>({
#include "knowledge.inc"
});

// A long text may be written as a list of its parts.
std::string text_at(const JsonNode& entry, std::string_view key) {
    const auto found = entry.find(key);
    return !found ? "" : found->is_list() ? join(found->texts(), " ") : found->text();
}

Program read_program(const JsonNode& entry) {
    // In the order of Program::Role.
    std::vector<std::string_view> keys{"asks",     "carries", "downloads", "prints", "reads",   "migrates",
                                       "installs", "edits",   "works",     "tasks",  "scripts", "runs"};
    Program program{.why = text_at(entry, "why"),
                    .values = text_at(entry, "values"),
                    .inputs = text_at(entry, "inputs"),
                    .outputs = text_at(entry, "outputs"),
                    .folders = text_at(entry, "folders"),
                    .code = text_at(entry, "code")};
    for (std::size_t role = 0; role < keys.size(); ++role) {
        if (const auto verbs = entry.find(keys[role]))
            program.roles.emplace_back(static_cast<Program::Role>(role), Expression::any_of(*verbs));
    }
    if (const auto never = entry.find("never"))
        program.never = Expression::any_of(*never);
    if (const auto labels = entry.find("labels"))
        program.labels = Expression::any_of(*labels);
    keys.insert(keys.end(), {"names", "never", "labels", "why", "values", "inputs", "outputs", "folders", "code"});
    entry.allow_keys(keys);
    return program;
}

} // namespace

const Expression& pattern(std::string_view name) {
    static const auto sources = JsonNode::parse(embedded[0].second, embedded[0].first);
    static std::map<std::string, Expression, std::less<>> compiled;
    const auto found = compiled.find(name);
    return (found != compiled.end() ? found : compiled.emplace(name, Expression::any_of(sources.at(name))).first)
        ->second;
}

const Program* find_program_entry(std::string_view name) {
    struct Entry {
        std::string names;
        JsonNode source;
        std::optional<Program> program;
    };
    static auto entries = [] {
        std::vector<Entry> all;
        for (const auto& source : JsonNode::parse(embedded[1].second, embedded[1].first).items())
            all.push_back({text_at(source, "names"), source});
        return all;
    }();
    const auto found = std::ranges::find_if(entries, [&](const Entry& entry) { return is_among(name, entry.names); });
    if (found == entries.end())
        return nullptr;
    if (!found->program)
        found->program = read_program(found->source);
    return &*found->program;
}

} // namespace muntin::approval
