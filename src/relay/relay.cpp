#include "relay/relay.hpp"

#include "base/at_once.hpp"
#include "base/format.hpp"
#include "base/home_folder.hpp"
#include "base/scope_exit.hpp"
#include "base/waiting_socket.hpp"
#include "client/documents.hpp"
#include "client/remote_wish.hpp"
#include "protocol/daemon.hpp"
#include "protocol/remote_link.hpp"
#include "protocol/tunnel.hpp"
#include "ui/dashboard/tabs.hpp"

#include <unistd.h>

namespace muntin::relay {
namespace {

using namespace std::chrono_literals;
using protocol::Fields;
using protocol::Substream;

// Less than the other side's, so that what an old link held has been let go before a new one asks for it.
constexpr int beats_of_patience = 3;
// Events cannot be made to wait, so a reader that falls this far behind is dropped.
constexpr std::size_t most_unsent_events = 16 << 20;

void write_line(Substream& substream, std::string_view key, json::value value) {
    json::object message;
    message[key] = std::move(value);
    substream.write(protocol::json_text(std::move(message)) + '\n');
}

void join_host(Substream& substream, Descriptor connection) {
    if (!connection)
        return;
    WaitingSocket host(std::move(connection));
    race(
        [&] {
            while (const auto bytes = substream.read())
                host.write(*bytes);
        },
        [&] {
            while (const auto bytes = host.read()) {
                substream.write(*bytes);
                substream.wait_until_sent();
            }
        });
}

// The operations that a client carries out for itself, with this login's environment, config and files.
json::value compose(client::Context& context, std::string_view operation, const Fields& arguments) {
    const auto target = arguments.required_text("target");
    if (operation == "remote-new") {
        auto wish = client::wish_from(arguments.at("wish"));
        if (!target.empty())
            protocol::check_session_name(wish.name.emplace(target));
        if (wish.folder)
            wish.folder = expanded_path(wish.folder->native());
        return to_json(client::new_session(context, wish));
    }
    const auto session = protocol::session_from(context.runtime().call("status", {{"target", target}}));
    if (operation == "remote-resume")
        return to_json(client::resume_session(context, session));
    if (operation == "remote-fork")
        return to_json(client::fork_session(context, session, arguments.text("name")));
    json::array lines;
    for (const auto& line : ui::documents_page(client::documents_of(session, context.catalog())))
        lines.push_back(json::object{{"text", protocol::to_json(line.text)}, {"heading", line.look.bold}});
    return lines;
}

class Relay {
public:
    explicit Relay(client::GlobalOptions options)
        : m_options(std::move(options)), m_output(Descriptor::copy_of(STDOUT_FILENO), {}),
          m_tunnel({[this](std::string_view bytes) { m_output.write(bytes); }, [](const std::string&) {},
                    [this](const std::shared_ptr<Substream>& substream) { accept(substream); }},
                   beats_of_patience),
          m_input(Descriptor::copy_of(STDIN_FILENO),
                  {[this](std::string_view bytes) { m_tunnel.receive(bytes); }, [this] { m_tunnel.end(); }}) {
        m_output.write(formatted("{}{}\n", protocol::relay_greeting, protocol::link_version()));
    }

    bool finished() const { return m_tunnel.ended() && m_composing == 0; }

private:
    void accept(const std::shared_ptr<Substream>& substream) {
        // A task that has ended keeps what it captured until the next one starts.
        m_tasks.start([this, held = std::make_shared<std::shared_ptr<Substream>>(substream)] {
            const auto own = std::move(*held);
            attempt([&] { serve(*own); });
            own->wait_until_sent();
        });
    }

    void serve(Substream& substream) {
        const auto opening = protocol::parse_json(substream.read_line(protocol::largest_link_message).value());
        const Fields fields(opening);
        const auto& home = m_options.home;
        if (const auto id = fields.text("host"))
            return join_host(substream, protocol::connect_to_host(home, protocol::HostId::parse(*id)));
        if (const auto id = fields.text("screen"))
            return substream.write(
                read_file(home.saved_screen(protocol::HostId::parse(*id)), protocol::largest_link_message));

        json::value result;
        const auto failure = attempt([&] { result = carry_out(substream, fields); });
        // The other side answers `list` from what it has been told, which must not lag behind a result.
        if (const auto watcher = m_watcher.lock())
            attempt([&] { watcher->runtime().call("runtime-status", {}, 1s); });
        failure ? write_line(substream, "error", protocol::error_to_json(*failure))
                : write_line(substream, "result", std::move(result));
    }

    json::value carry_out(Substream& substream, const Fields& request) {
        auto options = m_options;
        options.asker = request.text("client").value_or("link");
        options.restricted = request.flag("restricted");
        options.relayed = true;
        const auto context = std::make_shared<client::Context>(std::move(options));
        const auto operation = request.required_text("operation");
        auto arguments = request.at("arguments");
        if (operation.starts_with("remote-")) {
            // Cut short, it could leave a worktree or a container half made.
            ++m_composing;
            const ScopeExit done([this] { --m_composing; });
            return compose(*context, operation, Fields(arguments));
        }
        if (const auto target = Fields(arguments).text("target"))
            arguments.at("target") = client::Context::target(*target);

        // Each event of a watch replaces the one before, so a slow link gets only the latest.
        const bool only_latest = operation == "watch";
        if (only_latest)
            m_watcher = context;
        std::optional<json::value> latest;
        context->runtime().on_event([&](const json::value& event) {
            if (only_latest && (latest || substream.unsent() > 0))
                latest = event;
            else if (substream.unsent() <= most_unsent_events)
                write_line(substream, "event", event);
            m_news.notify();
        });
        const ScopeExit stop_listening([&] { context->runtime().on_event({}); });
        const auto pass_events = [&] {
            while (m_news.wait_until([&] { return latest || substream.unsent() > most_unsent_events; }) && latest) {
                substream.wait_until_sent();
                write_line(substream, "event", *std::exchange(latest, std::nullopt));
            }
        };

        json::value result;
        std::optional<Error> failure = Error("its events were not read fast enough");
        race(
            [&] {
                failure = attempt(
                    [&] { result = context->runtime().call(operation, arguments.as_object(), Duration::max()); });
            },
            [&] { race([&] { substream.wait_for_end(); }, pass_events); });
        if (failure)
            throw Error(*failure);
        return result;
    }

    client::GlobalOptions m_options;
    Stream m_output;
    protocol::Tunnel m_tunnel;
    Stream m_input;
    // The connection that the other side's watch is on.
    std::weak_ptr<client::Context> m_watcher;
    Condition m_news;
    int m_composing = 0;
    TaskGroup m_tasks;
};

} // namespace

void run(const client::GlobalOptions& options) {
    // New sessions start here, wherever a login script has left us.
    std::error_code ignored;
    std::filesystem::current_path(expanded_path("~"), ignored);
    const Relay relay(options);
    run_loop_until([&] { return relay.finished(); });
}

} // namespace muntin::relay
