#pragma once

#include "base/desktop.hpp"
#include "protocol/session_info.hpp"

namespace muntin::runtime {

// `notify.command` gets these names as MUNTIN_EVENT.
BOOST_DEFINE_ENUM_CLASS(NotificationKind, proposal, turn_ended, stalled, prompt_stuck, prompt_failed, landed,
                        not_landed)

// The title says who wants what kind of thing, and holds no text of an agent's. `text` is the sender's own account.
DesktopNotification alert_words(const protocol::SessionInfo& session, NotificationKind kind, const std::string& text);

} // namespace muntin::runtime
