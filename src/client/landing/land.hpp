#pragma once

#include "base/process.hpp"
#include "client/context.hpp"
#include "protocol/operations/landing.hpp"

namespace muntin::client {

// It is told what comes next, such as "running the check".
using Progress = std::function<void(const std::string&)>;

// Says why the session's agent must not have its work taken now, if it must not.
std::string why_mid_turn(const protocol::SessionInfo& session);

// Lands the task and clears it away, here or on its own machine. What its agent could mend is in the result, and any
// other failure is thrown.
op::Landed land(
    Context& context, const protocol::SessionInfo& session, const op::LandOptions& options,
    const Progress& on_progress = [](const std::string&) {}, const LendTerminal& lend_terminal = {});

// `failure` is why `land` gave no result, if it did not.
op::AlertLanding alert_for(const protocol::SessionInfo& session, const op::Landed& landed,
                           const std::optional<Error>& failure);
void send_alert(Context& context, const op::AlertLanding& alert);

// The command that lands it, with the options that the dashboard offers, and raises an alert.
std::vector<std::string> words_to_land(const protocol::SessionInfo& session, const op::LandOptions& options);

} // namespace muntin::client
