#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/agent_text.hpp"
#include "cli/command.hpp"
#include "cli/offers.hpp"
#include "cli/session_text.hpp"
#include "serve/http/server.hpp"
#include "serve/mcp/server.hpp"
#include "serve/subscription.hpp"

#include <csignal>

// Commands for scripts and other agents: events, HTTP and MCP.
namespace muntin::cli {
namespace {

using protocol::Access;
using protocol::Fields;
using Type = protocol::Parameter::Type;
using Use = protocol::Parameter::Use;

std::string sample_text(const op::Sample& sample) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& event : sample.events.value.as_array()) {
        std::vector<std::string> facts;
        for (const auto& member : event.as_object()) {
            const std::string_view key = member.key();
            const auto& value = member.value();
            if (key != "seq" && key != "time" && key != "type" && key != "session" && !value.is_null())
                facts.push_back(formatted(
                    "{}={}", key, value.is_string() ? quoted_text(value.get_string()) : protocol::json_text(value)));
        }
        const Fields fields(event);
        rows.push_back({protocol::json_text(event.at("seq")), local_time(fields.number("time").value_or(0)),
                        fields.text("session").value_or("-"), fields.required_text("type")});
        if (!facts.empty())
            rows.back().push_back(join(facts, " "));
    }
    return table(rows) + (rows.empty() ? "" : "\n") + session_table(sample.sessions);
}

Duration patience_of(const Invocation& invocation) {
    constexpr double usual = 30;
    constexpr double a_day = 24 * 3600;
    const auto seconds = invocation.arguments().number("idle_timeout").value_or(usual);
    if (!(seconds > 0) || seconds > a_day)
        throw Error(ExitCode::bad_usage, "--idle-timeout is a number of seconds, above 0 and up to a day");
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

void serve_http(const Invocation& invocation, const std::string& address) {
    const auto arguments = invocation.arguments();
    if (arguments.find("session") || arguments.find("after"))
        throw Error(ExitCode::bad_usage, "with --http each reader chooses for itself: /v1/events?session=T&after=SEQ");
    const auto patience = patience_of(invocation);
    const auto level = arguments.text("access").value_or("read");
    const serve::Service service(invocation.context.options(), "http", serve::access_named(level), offers());
    auto socket = serve::http::listen_on_loopback(address);
    invocation.context.home().prepare();
    // One for each level, so that a token that was handed out for looking is never good for more.
    const auto token_file = invocation.context.home().state_folder / formatted("http-{}.token", level);
    const serve::http::Server server(service, std::move(socket), serve::http::Token(token_file), patience);

    bool stopped = false;
    const SignalWatch signals({SIGINT, SIGTERM}, [&](int) { stopped = true; });
    invocation.print(
        json::object{{"url", server.url()}, {"access", level}, {"token_file", protocol::to_json(token_file.native())}},
        formatted("serving {} with {} access; the token is in {}\n", server.url(), level,
                  printable(token_file.native())));
    run_loop_until([&] { return stopped; });
}

ExitCode serve_events(const Invocation& invocation) {
    const auto arguments = invocation.arguments();
    if (const auto address = arguments.text("http")) {
        serve_http(invocation, *address);
        return ExitCode::done;
    }
    if (arguments.find("access"))
        throw Error(ExitCode::bad_usage, "--access needs --http");
    const auto patience = patience_of(invocation);
    serve::Subscription subscription(invocation.context, arguments.text("session"), arguments.integer("after"));
    serve::print_events(subscription, patience);
    return ExitCode::done;
}

ExitCode mcp(const Invocation& invocation) {
    const auto access = serve::access_named(invocation.arguments().text("access").value_or("drive"));
    if (access == Access::operate)
        throw Error(ExitCode::bad_usage, "an MCP client is a model, and may not answer for you; choose read or drive");
    serve::serve_mcp({invocation.context.options(), "mcp", access, offers()});
    return ExitCode::done;
}

} // namespace

std::vector<Command> serving_commands() {
    return {
        passed_on<op::Observe>(sample_text),
        {{"serve",
          Access::read,
          "Print events as JSON lines as they happen, or serve the operations and events over HTTP",
          "muntin serve --session api --after 4100",
          {{"session", Type::target, "Only this session's events", Use::option, "T"},
           {"after", Type::integer, "Start after the event with this number; by default, now", Use::option, "SEQ"},
           {"http", Type::text, "Listen at this loopback address instead, such as 127.0.0.1:8377", Use::option,
            "ADDRESS"},
           {"access", Type::text, "What HTTP callers may do: read (the default), drive or operator", Use::option,
            "LEVEL"},
           {"idle_timeout", Type::seconds, "Drop a reader or connection that stalls for this long; 30 by default",
            Use::option, "SECONDS"},
           json_parameter}},
         serve_events},
        {{"mcp",
          Access::drive,
          "Serve the Model Context Protocol on standard input and output",
          "claude mcp add muntin -- muntin mcp",
          {{"access", Type::text, "What the client may do: read, or drive (the default)", Use::option, "LEVEL"}}},
         mcp},
    };
}

} // namespace muntin::cli
