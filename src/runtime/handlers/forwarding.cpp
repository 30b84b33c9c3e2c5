#include "runtime/handlers/forwarding.hpp"

#include "base/at_once.hpp"
#include "base/format.hpp"
#include "base/pacer.hpp"
#include "base/wall_time.hpp"
#include "protocol/operations/proposals.hpp"
#include "protocol/remote_link.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace muntin::runtime {
namespace {

using namespace std::chrono_literals;
using protocol::Delivery;
using protocol::Operation;
using protocol::RemoteTarget;
using protocol::shape_of;

std::string own_host_name() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

// The name of the request's first field of this type, or an empty name.
template <typename Type>
std::string_view field_of_type(const Operation& operation) {
    const auto& fields = operation.request->fields;
    const auto found =
        std::ranges::find(fields, &shape_of<Type>, [](const auto& each) { return &each.shape->without_optional(); });
    return found == fields.end() ? "" : found->name;
}

// One request, on its way to a remote and back.
class Forwarding {
public:
    // Nothing unless the name is that of a session on one of the caller's remotes.
    static std::optional<Forwarding> to(const Request& request, const std::string& name) {
        const auto parts = RemoteTarget::parse(name);
        auto machines = parts ? request.machines(parts->remote) : std::vector<MachineInUse>();
        if (machines.empty())
            return std::nullopt;
        return Forwarding(request, std::move(machines.front()), name, parts->target);
    }

    // `key` is the argument that names the session.
    json::value carry_out(json::object arguments, std::string_view key) {
        // A further name may say that it is on the same remote.
        if (auto* other = arguments.if_contains(field_of_type<protocol::SessionName>(m_operation));
            other && other->is_string()) {
            if (const auto parts = RemoteTarget::parse(other->get_string());
                parts && parts->remote == m_link.spec().name)
                *other = parts->target;
        }
        arguments[key] = m_name_there;
        const auto* timeout = arguments.if_contains(field_of_type<protocol::Seconds>(m_operation));
        const auto deadline = timeout ? deadline_of(protocol::from_json<protocol::Timeout>(*timeout)) : never;
        // Even a timeout of 0 leaves time for a first login.
        if (m_operation.on_remote != Operation::OnRemote::its_runtime_unhurried)
            m_link.try_now(m_link.was_reachable() ? deadline : std::max(deadline, after(5s)));
        if (m_operation.retry == Operation::Retry::until_timeout)
            return wait(std::move(arguments), key, deadline);
        return m_operation.access == protocol::Access::read ? look(m_operation, arguments) : act(std::move(arguments));
    }

    op::Location locate(const op::Locate& given) {
        m_link.try_now();
        auto session = ask(op::Find{m_name_there});
        auto servers = m_request.watches(given.servers);
        if (given.await_pane) {
            m_request.runtime.panes.watch(given.await_pane->server)->poke();
            m_request.runtime.sessions.changed().wait_until(
                [&] { return !session.live() || m_machine->mark_viewers(session); }, after(2s));
        } else if (!session.ttys.empty()) {
            for (const auto& server : servers)
                server->refresh(after(300ms));
        }
        const auto pane = m_machine->mark_viewers(session);
        return {session, pane};
    }

private:
    Forwarding(const Request& request, MachineInUse machine, std::string name, std::string name_there)
        : m_request(request), m_operation(request.operation), m_machine(std::move(machine)), m_link(m_machine->link()),
          m_name(std::move(name)), m_name_there(std::move(name_there)) {}

    // Nothing if the link was lost after the request had left.
    std::optional<json::value> call(const Operation& operation, const json::value& arguments) {
        m_link.require_reachable();
        const auto& translation = m_machine->translation();
        Pacer pacer;
        const auto pass_event = [&](json::value event) {
            if (const auto* shape = operation.join_part ? operation.result : operation.event)
                m_request.send_event(translation.of(*shape, std::move(event)));
            pacer.pause_if_due();
        };
        auto result = m_link.call({{"operation", operation.name},
                                   {"arguments", arguments},
                                   {"client", protocol::to_json(m_request.actor + " on " + own_host_name())},
                                   {"restricted", m_request.from_agent}},
                                  pass_event);
        if (!result)
            return std::nullopt;
        result = translation.of(*operation.result, *std::move(result));
        if (operation.result->is_a(shape_of<protocol::SessionInfo>)) {
            auto session = protocol::from_json<protocol::SessionInfo>(*result);
            m_machine->mark_viewers(session);
            const auto marked = to_json(session);
            for (const auto& member : marked.get_object())
                result->as_object()[member.key()] = member.value();
        }
        return result;
    }

    json::value look(const Operation& operation, const json::value& arguments) {
        if (auto result = call(operation, arguments))
            return *std::move(result);
        throw Error(formatted("the link to {} was lost during `{}`; try again", m_link.spec().name, m_operation.name));
    }

    template <typename Op>
    typename Op::Result ask(const Op& question) {
        return protocol::from_json<typename Op::Result>(look(protocol::declare<Op>(), protocol::encoded(question)));
    }

    // A wait outlasts the link. Asking again harms nothing: one that brings a prompt also brings its id.
    json::value wait(json::object arguments, std::string_view key, Deadline deadline) {
        const auto sessions = m_machine->sessions();
        const auto awaited = std::ranges::find(sessions, m_name, &protocol::SessionInfo::name);
        const auto elapsed = field_of_type<protocol::Elapsed>(m_operation);
        const auto began =
            m_request.sent_at() -
            std::clamp<std::int64_t>(elapsed.empty() ? 0 : protocol::from_json<std::int64_t>(arguments[elapsed]), 0,
                                     wall_time());
        if (!m_link.was_reachable())
            m_link.require_reachable();
        while (m_link.await_reachable(deadline)) {
            if (deadline != never)
                arguments[field_of_type<protocol::Seconds>(m_operation)] =
                    std::max(0.0, std::chrono::duration<double>(deadline - Clock::now()).count());
            // The remote tells by it whether yolo was stopped after the caller began.
            if (!elapsed.empty())
                arguments[elapsed] = wall_time() - began;
            std::optional<json::value> result;
            std::optional<Error> failure =
                Error(ExitCode::timed_out, formatted("timed out; {} does not answer", m_link.spec().name));
            // The remote keeps the time, unless the link has gone silent.
            race([&] { failure = attempt([&] { result = call(m_operation, arguments); }); },
                 [&] { Condition().wait(deadline == never ? never : std::max(deadline, Clock::now()) + 5s); });
            if (failure)
                throw Error(*failure);
            if (result)
                return *std::move(result);
            // The session may be renamed before the link is back.
            if (const auto parts = awaited == sessions.end() ? std::nullopt : RemoteTarget::parse(awaited->target()))
                arguments[key] = parts->target;
        }
        if (Clock::now() < deadline)
            m_link.require_reachable();
        throw Error(ExitCode::timed_out, formatted("timed out; {} is unreachable", m_link.spec().name));
    }

    json::value act(json::object arguments) {
        if (const auto key = field_of_type<protocol::ProposalId>(m_operation); !key.empty()) {
            const auto named = protocol::from_json<std::optional<std::string>>(arguments[key]);
            std::string id;
            if (const auto failure = attempt([&] { id = named ? *named : open_proposal(); })) {
                if (failure->code() != ExitCode::refused)
                    throw Error(*failure);
                return to_json(Delivery{Delivery::Outcome::refused, failure->what()});
            }
            const auto parts = RemoteTarget::parse(id);
            arguments[key] = parts && parts->remote == m_link.spec().name ? parts->target : id;
        }
        // With an id the user can ask what became of it, or ask again without any risk.
        const bool has_id = m_operation.retry == Operation::Retry::with_same_id;
        if (has_id && arguments["id"].is_null())
            arguments["id"] = protocol::HostId::generate().text;
        if (auto result = call(m_operation, arguments))
            return *std::move(result);

        auto reason = formatted("the link to {} was lost during `{}`, which is not repeated; ", m_link.spec().name,
                                m_operation.name);
        reason += has_id ? formatted("sending it again with --id {} is safe",
                                     shell_line({protocol::text_in(arguments["id"], "id")}))
                         : "see whether it took effect before trying again";
        const Delivery delivery{Delivery::Outcome::uncertain, reason};
        // Any other result has no place to say so.
        if (!m_operation.result->is_a(shape_of<Delivery>))
            delivery.check();
        auto result = to_json(delivery);
        if (has_id)
            result.get_object()["id"] = arguments["id"];
        return result;
    }

    // An answer can be held up on the way for minutes, and must not then land on whatever is open.
    std::string open_proposal() {
        if (std::ranges::count(m_machine->requests(), m_name, &protocol::Proposal::id) > 0)
            return m_name;
        const auto [state, proposal, age] = ask(op::ProposalAge{m_name_there});
        if (!proposal)
            Gate::refuse(why_no_proposal(m_name, state));
        if (age < (Clock::now() - m_request.began) / 1us)
            Gate::refuse(why_too_new(*proposal));
        return proposal->id;
    }

    const Request& m_request;
    const Operation& m_operation;
    MachineInUse m_machine;
    Remote& m_link;
    std::string m_name;
    std::string m_name_there;
};

} // namespace

std::optional<json::value> forward(const Request& request, const json::object& arguments) {
    const auto& operation = request.operation;
    auto key = field_of_type<protocol::Target>(operation);
    if (key.empty())
        key = field_of_type<protocol::SessionName>(operation);
    const auto* value = key.empty() ? nullptr : arguments.if_contains(key);
    const std::string name(value && value->is_string() ? value->get_string() : "");
    if (operation.on_remote == Operation::OnRemote::our_runtime)
        return std::nullopt;
    if (auto forwarding = Forwarding::to(request, name))
        return forwarding->carry_out(arguments, key);
    if (operation.on_remote == Operation::OnRemote::its_relay)
        throw request.no_such_session(name);
    return std::nullopt;
}

std::optional<op::Location> locate_on_remote(const Request& request, const op::Locate& given) {
    auto forwarding = Forwarding::to(request, given.target.name);
    return forwarding ? std::optional(forwarding->locate(given)) : std::nullopt;
}

} // namespace muntin::runtime
