#pragma once

#include <string>
#include <vector>

namespace muntin {
class JsonNode;
}

namespace muntin::agents {

// What one rule file says about a coding agent.
struct Agent {
    // The file's name without ".json".
    std::string name;
    // The program to look for on PATH.
    std::string command;
    // Shell patterns for its executable or script. One with a slash is matched against the whole path.
    std::vector<std::string> programs;
};

Agent read_agent(std::string name, const JsonNode& file);

} // namespace muntin::agents
