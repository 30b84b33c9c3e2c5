#include "e2e/harness/mock_agents.hpp"

#include "support/mock_agent.hpp"

#include <fcntl.h>

namespace muntin::test {

MockAgents::MockAgents() {
    install_mock_agents(scratch);
}

void MockAgents::launch(const std::string& name, const json::object& setup) const {
    run({"new", name, "--", "mock", protocol::json_text(setup)});
}

void MockAgents::start_agent(const std::string& name, const json::object& setup) const {
    launch(name, setup);
    run({"wait", name, "--state", "ready", "--timeout", "20"});
}

void MockAgents::order(const std::string& name, const json::object& variables) const {
    const auto fifo =
        Descriptor::checked(::open(path(name + ".orders").c_str(), O_WRONLY | O_NONBLOCK), "no mock reads orders");
    write_all(fifo.number(), protocol::json_text(variables) + '\n');
}

protocol::Proposal MockAgents::ask(const std::string& name, const Words& commands) const {
    order(name, {{"state", "busy"}, {"dialogs", protocol::to_json(commands)}});
    return protocol::from_json<protocol::SessionInfo>(json({"wait", name, "--state", "blocked", "--timeout", "20"}))
        .dialog.value();
}

Words MockAgents::logged(const std::string& name, std::string_view kind) const {
    Words texts;
    const auto log = file(name + ".log");
    for (const auto line : lines_of(std::string_view(log).substr(0, log.rfind('\n') + 1))) {
        const auto entry = protocol::parse_json(line);
        if (entry.at("kind").as_string() == kind)
            texts.emplace_back(entry.at("text").as_string());
    }
    return texts;
}

bool MockAgents::reaches(const std::string& target, protocol::State state) const {
    return attempt({"wait", target, "--state", std::string(name_of(state)), "--timeout", "20"}).exit_code == 0;
}

} // namespace muntin::test
