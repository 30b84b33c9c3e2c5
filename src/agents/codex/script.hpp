#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Codex's newer models call no tool directly. They write JavaScript that does, and only that script is stored.
namespace muntin::agents::codex {

// The arguments of one call of `exec_command`. Each is nothing if it is worked out only as the script runs.
struct CommandCall {
    std::optional<std::string> command;
    // Empty if none is given.
    std::optional<std::string> folder;

    bool operator==(const CommandCall&) const = default;
};

struct Script {
    std::vector<CommandCall> calls;
    // The value of each string in it.
    std::vector<std::string> strings;
};

// It reads only literals, and constants that hold one. Whatever it cannot follow gives a call of which nothing is
// known.
Script read_script(std::string_view source);

} // namespace muntin::agents::codex
