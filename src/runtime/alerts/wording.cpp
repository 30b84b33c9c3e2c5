#include "runtime/alerts/wording.hpp"

#include "base/format.hpp"
#include "base/utf8.hpp"
#include "protocol/status_line.hpp"

namespace muntin::runtime {
namespace {

std::string_view permission_wanted(protocol::ToolClass tool) {
    switch (tool) {
    case protocol::ToolClass::command: return "needs permission to run a command";
    case protocol::ToolClass::edit: return "needs permission to edit a file";
    case protocol::ToolClass::read: return "needs permission to read a file";
    case protocol::ToolClass::fetch: return "needs permission to fetch a page";
    default: return "needs permission to use a tool";
    }
}

std::string_view answer_wanted(const protocol::Proposal& proposal) {
    using Kind = protocol::ProposalKind;
    switch (proposal.kind) {
    case Kind::permission: return permission_wanted(proposal.tool.value_or(protocol::ToolClass::other));
    case Kind::question: return "has a question";
    case Kind::plan: return "has a plan for you to approve";
    case Kind::trust: return "asks for your trust";
    case Kind::login: return "needs you to log in";
    case Kind::request: return "asks for your approval";
    default: return "needs you";
    }
}

std::string first_words(std::string_view text) {
    constexpr std::size_t longest = 200;
    const auto start = utf8_prefix(text.substr(0, text.find('\n')), longest);
    return printable(start) + (start.size() < text.size() ? "…" : "");
}

} // namespace

DesktopNotification alert_words(const protocol::SessionInfo& session, NotificationKind kind, const std::string& text) {
    const auto saying = [&](std::string_view news, std::string_view detail) {
        return DesktopNotification{formatted("{} {}", protocol::who_is(session), news), first_words(trimmed(detail))};
    };
    switch (kind) {
    case NotificationKind::proposal:
        return session.dialog ? saying(answer_wanted(*session.dialog), session.dialog->subject.unescaped())
                              : saying("needs you", text);
    case NotificationKind::turn_ended:
        return saying(session.state == protocol::State::error ? "has failed" : "is done", session.activity.unescaped());
    case NotificationKind::stalled: return saying("seems stuck", text);
    case NotificationKind::landed:
    case NotificationKind::not_landed: return saying(first_words(text), "");
    case NotificationKind::prompt_stuck:
    case NotificationKind::prompt_failed: break;
    }
    return saying("has not taken your prompt", text);
}

} // namespace muntin::runtime
