#include "runtime/handlers/forwarding.hpp"

#include "base/at_once.hpp"
#include "base/format.hpp"
#include "base/wall_time.hpp"
#include "protocol/remote_link.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace muntin::runtime {
namespace {

using namespace std::chrono_literals;
using protocol::RemoteTarget;
using protocol::to_json;

bool declares(const protocol::Operation& operation, std::string_view name) {
    return std::ranges::count(operation.parameters, name, &protocol::Parameter::name) > 0;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
}

std::string own_host_name() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

// One request, on its way to a remote and back.
class Forwarding {
public:
    Forwarding(const Request& request, MachineInUse machine, std::string_view key, const std::string& target)
        : m_request(request), m_name(request.operation.name), m_machine(std::move(machine)), m_link(m_machine->link()) {
        for (const auto& parameter : request.operation.parameters) {
            if (const auto* value = request.arguments.find(parameter.name))
                m_arguments[parameter.name] = *value;
        }
        m_arguments.erase(protocol::servers_parameter.name);
        m_arguments[key] = target;
    }

    json::value carry_out() {
        // Even a timeout of 0 leaves time for a first login.
        const auto deadline = m_request.deadline();
        // The dashboard asks these two of its own accord, and must not set the pace of the logins.
        if (!is_among(m_name, {"preview", "seen"}))
            m_link.try_now(m_link.was_reachable() ? deadline : std::max(deadline, after(5s)));
        const auto& operation = m_request.operation;
        if (m_name == "locate")
            return locate();
        if (operation.ends_with_caller && declares(operation, protocol::timeout_parameter.name))
            return wait(deadline);
        return operation.access == protocol::Access::read ? look(m_name, m_arguments) : act();
    }

private:
    // Nothing if the link was lost after the request had left.
    std::optional<json::value> call(std::string_view operation, const json::object& arguments) {
        m_link.require_reachable();
        const auto& translation = m_machine->translation();
        auto result =
            m_link.call({{"operation", operation},
                         {"arguments", arguments},
                         {"client", to_json(m_request.actor + " on " + own_host_name())},
                         {"restricted", m_request.from_agent}},
                        [&](json::value event) { m_request.send_event(translation.result("", std::move(event))); });
        if (!result)
            return std::nullopt;
        result = translation.result(operation, *std::move(result));
        if (auto* object = result->if_object(); object && object->contains("remote")) {
            auto session = protocol::session_from(*result);
            m_machine->mark_viewers(session);
            const auto marked = to_json(session);
            for (const auto& member : marked.get_object())
                (*object)[member.key()] = member.value();
        }
        return result;
    }

    json::value look(std::string_view operation, const json::object& arguments) {
        if (auto result = call(operation, arguments))
            return *std::move(result);
        throw Error(formatted("the link to {} was lost during `{}`; try again", m_link.spec().name, m_name));
    }

    json::value status() { return look("status", {{"target", m_arguments["target"]}}); }

    // A wait outlasts the link. Asking again harms nothing: one that brings a prompt also brings its id.
    json::value wait(Deadline deadline) {
        if (!m_link.was_reachable())
            m_link.require_reachable();
        while (m_link.await_reachable(deadline)) {
            if (deadline != never)
                m_arguments["timeout"] = std::max(0.0, std::chrono::duration<double>(deadline - Clock::now()).count());
            // The remote tells by it whether yolo was stopped after the caller began.
            if (const auto running = m_request.arguments.integer("running_ms"))
                m_arguments["running_ms"] =
                    std::clamp<std::int64_t>(*running, 0, m_asked_at) + wall_time() - m_asked_at;
            std::optional<json::value> result;
            std::optional<Error> failure =
                Error(ExitCode::timed_out, formatted("timed out; {} does not answer", m_link.spec().name));
            // The remote keeps the time, unless the link has gone silent.
            race([&] { failure = attempt([&] { result = call(m_name, m_arguments); }); },
                 [&] { Condition().wait(deadline == never ? never : std::max(deadline, Clock::now()) + 5s); });
            if (failure)
                throw Error(*failure);
            if (result)
                return *std::move(result);
        }
        if (Clock::now() < deadline)
            m_link.require_reachable();
        throw Error(ExitCode::timed_out, formatted("timed out; {} is unreachable", m_link.spec().name));
    }

    json::value act() {
        const bool answers = declares(m_request.operation, "proposal");
        if (const auto refusal = answers ? name_proposal() : std::nullopt)
            return to_json(protocol::Delivery{protocol::Delivery::Outcome::refused, *refusal});
        // With it the user can ask what became of the prompt, or send it again without any risk.
        if (m_name == "send" && !m_arguments.contains("id"))
            m_arguments["id"] = protocol::HostId::generate().text;
        if (auto result = call(m_name, m_arguments))
            return *std::move(result);

        auto reason =
            formatted("the link to {} was lost during `{}`, which is not repeated; ", m_link.spec().name, m_name);
        reason += m_name == "send" ? formatted("sending it again with --id {} is safe",
                                               shell_line({std::string(m_arguments["id"].as_string())}))
                                   : "see whether it took effect before trying again";
        const protocol::Delivery delivery{protocol::Delivery::Outcome::uncertain, reason};
        // Any other has no place in its result to say so.
        if (!answers && !is_among(m_name, {"send", "interrupt", "continue"}))
            delivery.check();
        auto result = to_json(delivery);
        if (m_name == "send")
            result.get_object()["id"] = m_arguments["id"];
        return result;
    }

    // An answer can be held up on the way for minutes, and must not then land on whatever is open.
    // Returns the reason if there is none to name.
    std::optional<std::string> name_proposal() {
        auto id = m_request.arguments.text("proposal");
        if (!id) {
            const auto name = m_request.arguments.required_text("target");
            const auto sessions = m_machine->sessions();
            const bool filed = std::ranges::any_of(sessions, [&](const auto& each) {
                return each.name == name && each.origin == protocol::Origin::filed;
            });
            const auto aged = filed ? json::value() : look("proposal-age", {{"target", m_arguments["target"]}});
            const auto session = filed ? std::nullopt : std::optional(protocol::session_from(aged));
            if (session && !session->dialog)
                return formatted("'{}' has no open proposal; it is {}", name, name_of(session->state));
            if (session &&
                protocol::Fields(aged).integer("open_us").value_or(0) < (Clock::now() - m_request.began) / 1us)
                return why_too_new(*session->dialog);
            id = session ? session->dialog->id : name;
        }
        const auto parts = RemoteTarget::parse(*id);
        m_arguments["proposal"] = parts && parts->remote == m_link.spec().name ? parts->target : *id;
        return std::nullopt;
    }

    // A remote session is shown in a pane of ours, so only its description comes from there.
    json::value locate() {
        auto session = protocol::session_from(status());
        auto servers = m_request.servers();
        if (const auto* awaited = m_request.arguments.find("await_pane")) {
            const auto server = m_request.runtime.panes.watch(protocol::address_from(*awaited).server);
            server->poke();
            m_request.runtime.sessions.changed().wait_until(
                [&] { return !session.live() || m_machine->mark_viewers(session); }, after(2s));
        } else if (!session.ttys.empty()) {
            for (const auto& server : servers)
                server->refresh(after(300ms));
        }
        const auto pane = m_machine->mark_viewers(session);
        return json::object{{"session", to_json(session)}, {"pane", to_json(pane)}};
    }

    const Request& m_request;
    std::string_view m_name;
    MachineInUse m_machine;
    Remote& m_link;
    json::object m_arguments;
    std::int64_t m_asked_at = wall_time();
};

json::value remotes(const Request& request) {
    const auto machines = request.machines();
    if (request.arguments.flag("check"))
        for_all_at_once(machines, [](const MachineInUse& machine) { machine->link().try_now(); });

    json::array list;
    for (const auto& machine : machines) {
        const auto& link = machine->link();
        list.push_back(json::object{{"name", link.spec().name},
                                    {"ssh", link.spec().destination},
                                    {"reachable", link.reachable()},
                                    {"problem", to_json(link.problem())},
                                    {"login_prints", link.noise().empty() ? nullptr : to_json(link.noise())}});
    }
    return list;
}

json::value not_remote(const Request& request) {
    throw request.no_such_session(request.arguments.required_text("target"));
}

} // namespace

std::optional<json::value> forward(const Request& request) {
    for (const std::string_view key : {"target", "session"}) {
        const auto* value = request.arguments.find(key);
        const auto parts = value && value->is_string() ? RemoteTarget::parse(value->get_string()) : std::nullopt;
        if (auto machines = parts ? request.machines(parts->remote) : std::vector<MachineInUse>(); !machines.empty())
            return Forwarding(request, std::move(machines.front()), key, parts->target).carry_out();
    }
    return std::nullopt;
}

std::vector<Binding> forwarding_handlers() {
    return {{"remotes", remotes},
            {"remote-new", not_remote},
            {"remote-resume", not_remote},
            {"remote-fork", not_remote},
            {"remote-documents", not_remote}};
}

} // namespace muntin::runtime
