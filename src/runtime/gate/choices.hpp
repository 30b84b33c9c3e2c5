#pragma once

#include "protocol/operations/proposals.hpp"
#include "runtime/gate/answers.hpp"

// Reads what the operator has said in answer to questions: labels, numbers and words of their own.
namespace muntin::runtime {

// The choices for each question in turn.
std::vector<std::vector<std::string>> choices_of(const op::Answer& given, const protocol::Proposal& proposal);

// Refuses a choice that the question does not offer.
Reply reply_from(const protocol::Question& question, const std::vector<std::string>& choices);

} // namespace muntin::runtime
