#pragma once

#include "base/environment.hpp"
#include "base/json_file.hpp"

namespace muntin::approval {

// In order of precedence: a later one beats an earlier.
enum class Action { allow, ask, deny };

std::string_view to_string(Action action);

// What an agent wants permission for.
struct Request {
    // "command", "edit", "read", "fetch", "mcp", or another tool class or name.
    std::string tool;
    // The command line, or the file's path, perhaps relative.
    std::string subject;
    // Part of the subject may be missing.
    bool cropped = false;
    // Where the request would run, which may be outside the workspace.
    Path folder;
    // The agent's repository, or else its folder.
    Path workspace;
    // Files and folders of settings that the built-in rules cannot know by name; absolute, or from the workspace.
    std::vector<Path> settings;
    // For the home folder, the temporary folder and git.
    Environment environment = own_environment();

    bool operator==(const Request&) const = default;
};

struct Decision {
    Action action = Action::ask;
    // One printable line that names the deciding rule and the part of the subject that it judged.
    std::string reason;
};

struct Rule;

// The user's rules together with the built-in ones. Copies share them.
class Rules {
public:
    Rules() = default;
    static Rules read(const JsonNode& list);

    // It may wait as Condition::wait does: for git under yolo, and to let the loop run if it takes long.
    Decision decide(const Request& request, bool yolo) const;

    // Only copies are equal.
    bool operator==(const Rules&) const = default;

private:
    std::vector<std::shared_ptr<const Rule>> m_rules;
};

} // namespace muntin::approval
