#include "runtime/server.hpp"

#include "base/socket.hpp"
#include "base/text.hpp"
#include "protocol/daemon.hpp"
#include "protocol/json_lines.hpp"
#include "protocol/value_limit.hpp"
#include "runtime/handlers/access.hpp"
#include "runtime/handlers/forwarding.hpp"
#include "runtime/links/host_link.hpp"
#include "runtime/revival.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>

namespace muntin::runtime {
namespace {

using namespace protocol;

// The largest paste, even if every byte of it needs an escape.
constexpr std::size_t longest_request = 2 * vt::largest_paste + (1 << 20);
// Spares a script that runs one command after another from starting a runtime for each.
constexpr Duration idle_time = std::chrono::seconds(1);

// The steady clock is the same for every process of a machine.
Deadline began_at(const Fields& request) {
    const auto ticks = request.integer("began");
    return ticks ? Deadline(Duration(*ticks)) : Clock::now();
}

Sessions::LinkMaker host_links(const Home& home) {
    return [home](const SessionRecord& record, Link::Handlers handlers) {
        return std::make_unique<HostLink>(home, HostId::parse(record.id), std::move(handlers));
    };
}

struct Connection {
    pid_t peer = 0;
    std::optional<JsonLines> lines;
    Condition drained;
    // Requests that only look are cancelled when their client goes. The others always run to their end.
    TaskGroup lookers;
};

class Server {
public:
    Server(Descriptor listener, const Home& home)
        : m_failure(attempt([&] { m_runtime.emplace(home, host_links(home)); })),
          m_idle([this] { m_finished = idle(); }), m_signals({SIGTERM, SIGINT}, [this](int) { m_finished = true; }),
          m_listener(std::move(listener), home, home.runtime_socket(),
                     [this](Descriptor socket) { accept(std::move(socket)); }) {
        for (auto group : {session_handlers(), viewing_handlers(), prompt_handlers(), proposal_handlers(),
                           alert_handlers(), past_handlers(), history_handlers(), yolo_handlers(), staging_handlers(),
                           turn_handlers(), task_handlers(), review_handlers(), landing_handlers(), control_handlers()})
            m_handlers.merge(group);
        if (m_runtime)
            m_tasks.start([this] {
                while (m_runtime->sessions.changed().wait())
                    consider_leaving();
            });
    }

    bool finished() const { return m_finished || (m_runtime && m_runtime->asked_to_stop); }

private:
    void accept(Descriptor socket) {
        const auto connection = m_connections.emplace_back(std::make_shared<Connection>());
        const std::weak_ptr<Connection> weak = connection;
        const auto on_end = [this, weak] {
            std::erase(m_connections, weak.lock());
            consider_leaving();
        };
        connection->peer = peer_pid(socket.number());
        connection->lines.emplace(std::move(socket), longest_request,
                                  JsonLines::Handlers{[this, weak](std::string_view line) { receive(weak, line); },
                                                      on_end, [weak] { weak.lock()->drained.notify(); }});
        if (m_failure)
            connection->lines->send(json::object{{"error", error_to_json(*m_failure)}});
        else
            connection->lines->send(
                json::object{{"hello", json::object{{"version", runtime_protocol_version}, {"pid", ::getpid()}}}});
    }

    void receive(const std::weak_ptr<Connection>& connection, std::string_view line) {
        json::value message;
        json::value id;
        const auto failure = attempt([&] {
            message = parse_limited(line);
            const Fields fields(message);
            id = protocol::to_json(fields.integer("id"));
            if (m_failure)
                throw Error(*m_failure);
            const auto& operation = operation_named(fields.required_text("operation"));
            json::value arguments = fields.find("arguments") ? std::move(message.at("arguments")) : json::object();
            // So that a mistyped key is not silently ignored.
            const Fields given(arguments);
            for (const auto& member : arguments.get_object())
                parameter_named(operation, member.key());
            m_runtime->follow_rule_files();
            if (const auto* whereabouts = fields.find("whereabouts"))
                m_runtime->places.note(from_json<Whereabouts>(*whereabouts));
            // macOS cannot name a caller that has already closed its socket, so that may be an agent.
            auto& tasks = operation.ends_with_caller ? connection.lock()->lookers : m_tasks;
            tasks.start([this, connection, id, arguments = std::move(arguments), busy = m_busy, &operation,
                         caller = connection.lock()->peer, client = fields.text("client").value_or("cli"),
                         restricted = fields.flag("restricted") || !connection.lock()->peer,
                         config_file = fields.text("config_file"), relayed = fields.flag("relayed"),
                         began = began_at(fields)] {
                carry_out(connection, id, arguments,
                          {*m_runtime, operation, caller, client, restricted, config_file, relayed, began});
            });
        });
        if (failure)
            connection.lock()->lines->send(json::object{{"id", id}, {"error", error_to_json(*failure)}});
    }

    void carry_out(const std::weak_ptr<Connection>& connection, const json::value& id, const json::value& arguments,
                   Request request) {
        // Only a looker is sure to end before its connection does.
        request.send_event = [client = request.operation.ends_with_caller ? connection.lock().get() : nullptr,
                              id](json::value event) {
            if (!client)
                return;
            client->lines->send(json::object{{"id", id}, {"event", std::move(event)}});
            client->drained.wait_until([&] { return client->lines->unwritten() == 0; });
        };
        json::object reply{{"id", id}};
        json::value result;
        const auto failure = attempt([&] {
            auto& database = m_runtime->store.database();
            const auto changes = database.changes();
            check_access(request);
            auto forwarded = forward(request, arguments.get_object());
            result = forwarded ? *std::move(forwarded) : m_handlers.at(request.operation.name)(request, arguments);
            // Here and not in each handler, so that no operation can acknowledge what a power cut would undo.
            if (request.operation.access != Access::read && database.changes() != changes)
                database.sync();
        });
        if (failure)
            reply["error"] = error_to_json(*failure);
        else
            reply["result"] = std::move(result);
        if (const auto client = connection.lock())
            client->lines->send(std::move(reply));
        post([this] { consider_leaving(); });
    }

    bool idle() const {
        if (!m_connections.empty() || m_busy.use_count() > 1)
            return false;
        return !m_runtime ||
               (!m_runtime->asked_to_stay && m_runtime->sessions.live_count() == 0 && !m_runtime->machines.active());
    }

    void consider_leaving() {
        if (idle())
            m_idle.set(after(m_failure ? Duration() : idle_time));
    }

    std::optional<Runtime> m_runtime;
    // Why there is no runtime; every client is told.
    std::optional<Error> m_failure;
    Handlers m_handlers;
    // Each request under way holds a copy.
    std::shared_ptr<char> m_busy = std::make_shared<char>();
    std::vector<std::shared_ptr<Connection>> m_connections;
    TaskGroup m_tasks;
    bool m_finished = false;
    Timer m_idle;
    SignalWatch m_signals;
    // Last, so that it closes first: a client that sees its connection end then finds nobody listening.
    DaemonListener m_listener;
};

// Each session takes a descriptor, and macOS starts a process with room for 256.
void allow_many_descriptors() {
    constexpr rlim_t wanted = 10240;
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, wanted));
    ::setrlimit(RLIMIT_NOFILE, &limit);
}

} // namespace

void serve(Descriptor listener, const Home& home) {
    allow_many_descriptors();
    // Waits for a runtime that is on its way out.
    const auto lock = lock_file(home.runtime_lock());
    Server server(std::move(listener), home);
    const RuntimeStandby standby(home);
    run_loop_until([&] { return server.finished(); });
}

} // namespace muntin::runtime
