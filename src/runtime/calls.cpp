#include "runtime/calls.hpp"

#include "base/command.hpp"
#include "base/error.hpp"
#include "runtime/log.hpp"

#include <algorithm>

namespace muntin::runtime {

// Long enough for a terminal to ask again after the last call, and no longer: the badge keeps the news.
constexpr Duration call_lifetime = std::chrono::seconds(1);

void Calls::call(const SessionRecord& record, const protocol::SessionInfo& session, std::string_view event,
                 const std::string& text) {
    const auto& notify = m_settings.of(record).notify;
    std::erase_if(m_calls, [](const Call& call) { return call.stale < Clock::now(); });
    m_calls.push_back({session.id,
                       json::object{{"id", session.id},
                                    {"session", session.name},
                                    {"event", event},
                                    {"text", protocol::to_json(text)},
                                    {"bell", notify.bell},
                                    {"terminal", notify.terminal}},
                       after(call_lifetime)});
    m_arrived.notify();
    if (notify.command.empty())
        return;

    // The agent's words go only where they stay data.
    Command command{.arguments = notify.command, .input = protocol::json_text(to_json(session)) + '\n'};
    command.environment["MUNTIN_EVENT"] = event;
    command.environment["MUNTIN_TARGET"] = session.name;
    command.environment["MUNTIN_MESSAGE"] = text;
    m_commands.start([command = std::move(command)] {
        if (const auto failure = attempt([&] { run_command(command); }))
            log_line(std::string("notify.command: ") + failure->what());
    });
}

json::value Calls::take(const std::string& except) {
    for (;; m_arrived.wait()) {
        const auto call = std::find_if(m_calls.begin(), m_calls.end(), [&](const Call& each) {
            return each.session_id != except && each.stale > Clock::now();
        });
        if (call != m_calls.end()) {
            auto message = std::move(call->message);
            m_calls.erase(call);
            return message;
        }
    }
}

} // namespace muntin::runtime
