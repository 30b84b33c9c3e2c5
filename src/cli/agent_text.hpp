#pragma once

#include "protocol/proposal.hpp"

// What is known of agents, as text for a person. All of it is safe for a terminal.
namespace muntin::cli {

std::string proposal_text(const std::string& session, const protocol::Proposal& proposal);

// Each takes the result of the operation of its name.
std::string proposals_text(const json::value& result);
std::string held_text(const json::value& result);
std::string transcript_text(const json::value& result);
std::string explanation_text(const json::value& result);
std::string audit_text(const json::value& result);

// From seconds since 1970.
std::string local_time(double seconds);
// A reply as whole lines for standard output: as it was written, but made safe if that is a terminal.
std::string reply_for_output(std::string text);

} // namespace muntin::cli
