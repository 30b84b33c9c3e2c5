#pragma once

#include "protocol/operations/history.hpp"
#include "protocol/operations/prompts.hpp"
#include "protocol/operations/proposals.hpp"
#include "protocol/operations/viewing.hpp"

// What is known of agents, as text for a person. All of it is safe for a terminal.
namespace muntin::cli {

std::string proposal_text(const std::string& session, const protocol::Proposal& proposal);

std::string proposals_text(const std::vector<op::ListedProposal>& proposals);
std::string held_text(const std::vector<op::HeldPrompt>& prompts);
std::string transcript_text(const std::vector<op::TranscriptTurn>& turns);
std::string explanation_text(const op::Explanation& explanation);
std::string audit_text(const op::JournalEntries& entries);

// From seconds since 1970.
std::string local_time(double seconds);
// A reply as whole lines for standard output: as it was written, but made safe if that is a terminal.
std::string reply_for_output(std::string text);

} // namespace muntin::cli
