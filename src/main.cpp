#include "cli/command_line.hpp"
#include "cli/completions.hpp"
#include "cli/manual.hpp"
#include "host/host.hpp"
#include "protocol/daemon.hpp"
#include "runtime/revival.hpp"
#include "runtime/server.hpp"

using namespace muntin;

namespace {

ExitCode serve_runtime(const cli::Invocation& invocation) {
    runtime::serve(protocol::inherited_listener(), invocation.context.home());
    return ExitCode::done;
}

ExitCode revive_runtime(const cli::Invocation& invocation) {
    runtime::revive(invocation.context.home());
    return ExitCode::done;
}

// A host is only made here, and runs once the commands have been freed: every session would otherwise keep a copy.
ExitCode run_words(std::vector<std::string> words, std::optional<host::Host>& host) {
    using protocol::Parameter;
    const auto serve_host = [&](const cli::Invocation& invocation) {
        const auto id = protocol::HostId::parse(invocation.arguments().required_text("id"));
        host.emplace(protocol::inherited_listener(), invocation.context.home(), id);
        return ExitCode::done;
    };
    std::vector<cli::Command> commands;
    for (auto group : {cli::session_commands, cli::task_commands, cli::review_commands, cli::landing_commands,
                       cli::fleet_commands, cli::runtime_commands, cli::agent_commands, cli::serving_commands,
                       cli::turn_commands, cli::automation_commands, cli::setup_commands, cli::bridge_commands}) {
        for (auto& command : group())
            commands.push_back(std::move(command));
    }
    for (auto& command : cli::completion_commands(commands))
        commands.push_back(std::move(command));
    commands.push_back(cli::manual_command(commands));
    commands.push_back({{.name = "serve-runtime"}, serve_runtime});
    commands.push_back({{.name = runtime::revive_command}, revive_runtime});
    commands.push_back(
        {{.name = "serve-host", .parameters = {{"id", Parameter::Type::text, "", Parameter::Use::argument, "ID"}}},
         serve_host});
    return cli::run_command_line(std::move(words), commands);
}

} // namespace

int main(int argc, char** argv) {
    std::optional<host::Host> host;
    const auto code = run_words({argv + 1, argv + argc}, host);
    const auto failure = host ? attempt([&] { host->run(); }) : std::nullopt;
    return static_cast<int>(failure ? failure->code() : code);
}
