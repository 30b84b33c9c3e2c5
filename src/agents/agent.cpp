#include "agents/agent.hpp"

#include "base/json_file.hpp"

namespace muntin::agents {

Agent read_agent(std::string name, const JsonNode& file) {
    file.allow_keys({"command", "programs"});
    Agent agent{.name = std::move(name), .command = file.at("command").text()};
    const auto programs = file.find("programs");
    agent.programs = programs ? programs->texts() : std::vector{agent.command};
    return agent;
}

} // namespace muntin::agents
