#include "runtime/watching/notifications.hpp"

#include "base/format.hpp"
#include "base/log.hpp"
#include "base/process_table.hpp"
#include "base/scope_exit.hpp"
#include "protocol/status_line.hpp"
#include "vt/notification_sequence.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace muntin::runtime {
namespace {

// Long enough for a terminal to ask again after the last notification, and no longer: the badge keeps the news.
constexpr Duration notification_lifetime = std::chrono::seconds(1);
// Alerts go out one at a time, so a notifier that hangs lets them pile up.
constexpr std::size_t most_waiting_alerts = 100;

// The agent's words go only where they stay data.
Command users_command(const config::Notify& ways, const protocol::SessionInfo& session, NotificationKind kind,
                      const std::string& text) {
    Command command{.arguments = ways.command, .input = protocol::json_text(to_json(session)) + '\n'};
    command.environment["MUNTIN_EVENT"] = protocol::name_of(kind);
    command.environment["MUNTIN_TARGET"] = session.name;
    command.environment["MUNTIN_MESSAGE"] = text;
    command.environment["MUNTIN_PROPOSAL"] =
        kind == NotificationKind::proposal && session.dialog ? session.dialog->id.c_str() : "";
    return command;
}

op::Topic topic_of(NotificationKind kind) {
    switch (kind) {
    case NotificationKind::prompt_stuck:
    case NotificationKind::prompt_failed: return op::Topic::undelivered_prompt;
    case NotificationKind::landed: return op::Topic::landed;
    case NotificationKind::not_landed: return op::Topic::not_landed;
    default: return op::Topic::agent;
    }
}

void write_to_terminal(const adapters::Onlooker& onlooker, std::string_view bytes) {
    best_effort("alert a terminal", [&] {
        const auto action = "cannot write to " + quoted_path(onlooker.tty);
        const auto tty =
            Descriptor::checked(::open(onlooker.tty.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), action);
        if (::write(tty.number(), bytes.data(), bytes.size()) < 0)
            throw_errno(action);
    });
}

} // namespace

void Notifications::send(const SessionRecord& record, const protocol::SessionInfo& session, NotificationKind kind,
                         const std::string& text, const std::string& shown_on) {
    const auto& ways = m_settings.of(record).notify;
    if (m_alerts.size() < most_waiting_alerts)
        m_alerts.push_back({session,
                            ways,
                            alert_words(session, kind, text),
                            {protocol::who_is(session), topic_of(kind), text, ways.bell, ways.terminal},
                            shown_on});
    else
        log_line("too many alerts are waiting, so there is none for " + quoted_text(session.name));
    m_sent.notify();
    if (ways.command.empty())
        return;
    m_commands.start([command = users_command(ways, session, kind, text)] {
        if (const auto failure = attempt([&] { run_command(command); }))
            log_line(std::string("notify.command: ") + failure->what());
    });
}

void Notifications::deliver_all() {
    while (m_sent.wait_until([this] { return !m_alerts.empty(); })) {
        deliver(m_alerts.front());
        m_alerts.pop_front();
    }
}

void Notifications::deliver(Alert alert) {
    const auto attention = Attention::find(m_places, {m_claims.begin(), m_claims.end()});
    // An agent's own screen says nothing of a landing.
    const bool of_landing = alert.message.topic == op::Topic::landed || alert.message.topic == op::Topic::not_landed;
    if (of_landing
            ? !alert.shown_on.empty() && std::ranges::count(attention.in_front, alert.shown_on, &op::HaveFocus::tty) > 0
            : attention.is_on(alert.session))
        return;

    // A dashboard or viewer that is in front shows the news itself, and a multiplexer's message would only freeze it.
    auto told = alert.ways.multiplexer && attention.in_front.empty() ? attention.audience : std::vector<Audience>();
    std::erase_if(told, [](const Audience& each) { return each.onlooker.tty.empty(); });
    const auto line =
        formatted("muntin: {}{}{}", alert.words.title, alert.words.body.empty() ? "" : ": ", alert.words.body);
    for (const auto& each : told)
        best_effort("show a message", [&] { each.multiplexer->show_message(each.onlooker, line); });
    const auto* nearest = told.empty() ? nullptr : &told.front().onlooker;
    auto& message = alert.message;
    if (nearest && std::exchange(message.bell, false) && nearest->takes_bell)
        write_to_terminal(*nearest, "\a");

    alert.on_desktop = alert.ways.desktop && show_on_desktop(alert, attention.audience);
    if (nearest && nearest->takes_sequences && (!alert.on_desktop || is_over_ssh(process_environment(nearest->pid))) &&
        std::exchange(message.terminal, false))
        write_to_terminal(*nearest, vt::notification_sequence(message.who, message.text));

    alert.tty = attention.in_front.empty() ? "" : attention.in_front.back().tty;
    alert.stale = after(notification_lifetime);
    std::erase_if(m_for_terminals, [](const Alert& each) { return each.stale < Clock::now(); });
    m_for_terminals.push_back(std::move(alert));
    m_arrived.notify();
}

bool Notifications::show_on_desktop(const Alert& alert, const std::vector<Audience>& audience) const {
    // A multiplexer's panes may date from an earlier login, but the terminal that has it open does not.
    std::vector<std::string> desktops;
    for (const auto& each : audience) {
        if (auto desktop = desktop_of(process_environment(each.onlooker.pid)))
            desktops.push_back(*std::move(desktop));
    }
    desktops.insert(desktops.end(), m_places.desktops().begin(), m_places.desktops().end());

    std::optional<Error> failure;
    for (auto desktop = desktops.begin(); desktop != desktops.end(); ++desktop) {
        if (std::find(desktops.begin(), desktop, *desktop) != desktop)
            continue;
        failure = attempt([&] { notify_desktop(*desktop, alert.words); });
        if (!failure)
            return true;
    }
    if (failure)
        log_line(std::string("could not notify the desktop: ") + failure->what());
    return false;
}

op::Notification Notifications::take(const op::NextNotification& terminal) {
    for (;; m_arrived.wait()) {
        const auto alert = std::ranges::find_if(m_for_terminals, [&](const Alert& each) {
            return (each.tty.empty() || each.tty == terminal.tty) && each.stale > Clock::now();
        });
        if (alert != m_for_terminals.end()) {
            auto message = std::move(alert->message);
            message.terminal &= !alert->on_desktop || terminal.over_ssh;
            m_for_terminals.erase(alert);
            return message;
        }
    }
}

void Notifications::hold_focus(const op::HaveFocus& claim) {
    const auto held = m_claims.insert(m_claims.end(), claim);
    const ScopeExit let_go([&] { m_claims.erase(held); });
    Condition().wait();
}

} // namespace muntin::runtime
