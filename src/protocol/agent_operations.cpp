#include "protocol/operations.hpp"

namespace muntin::protocol {
namespace {

using Type = Parameter::Type;
using Use = Parameter::Use;

constexpr Parameter target = target_parameter;
constexpr Parameter servers = servers_parameter;
constexpr Parameter proposal{"proposal", Type::text, "Only this proposal; if it has gone, nothing is sent", Use::option,
                             "ID"};

} // namespace

std::vector<Operation> agent_operations() {
    return {
        {"explain",
         Access::read,
         "Show the evidence for a session's state, and the rule that decided",
         "muntin explain api",
         {target}},
        {"last-message",
         Access::read,
         "Give an agent's latest reply, as its original Markdown. `final` is false unless it ended the latest turn",
         "muntin last-message api --out -",
         {target}},
        {"transcript",
         Access::read,
         "Print an agent's turns, tool calls and results",
         "muntin transcript api --turns 3",
         {target, {"turns", Type::integer, "Only the last N", Use::option, "N"}}},
        {"send",
         Access::drive,
         "Give an agent a prompt, now or as soon as it is ready",
         "muntin send api --text 'Run the tests' --wait",
         {target,
          {"text", Type::text, "The prompt", Use::option, "TEXT"},
          {"id", Type::text, "Names the prompt, so that sending it again does nothing", Use::option, "ID"},
          {"raw", Type::flag, "Let a leading / or ! mean what it does to the agent"}}},
        {"wait",
         Access::read,
         "Wait until an agent's turn ends or it needs you, or a program exits",
         "muntin wait api --timeout 600",
         {target,
          {"state", Type::text, "Wait for this state instead", Use::option, "STATE"},
          {"id", Type::text, "Wait for the turn of this prompt, and no other", Use::option, "ID"},
          timeout_parameter}},
        {"held", Access::read, "List the prompts that are waiting for an agent", "muntin held api", {target}},
        {"withdraw",
         Access::drive,
         "Take back the latest prompt that is still held, and print it",
         "muntin withdraw api",
         {target, {"id", Type::text, "Take back this one instead", Use::option, "ID"}}},
        {"interrupt", Access::drive, "Interrupt an agent's turn", "muntin interrupt api", {target}},
        {"continue",
         Access::drive,
         "Resume an agent that was interrupted, has failed or waits for a key",
         "muntin continue api",
         {target}},
        {"proposals",
         Access::read,
         "List what is waiting for your answer",
         "muntin proposals --json",
         {{"all", Type::flag, "Also those of agents in your other panes"}, servers}},
        {"approve",
         Access::operate,
         "Allow a command or an edit once, accept a plan, or trust a folder",
         "muntin approve api --proposal p41",
         {target, proposal, {"for_session", Type::flag, "Also allow exactly this request whenever it comes again"}}},
        {"reject",
         Access::operate,
         "Refuse a request or a plan, or decline a question",
         "muntin reject api --proposal p41",
         {target, proposal, {"text", Type::text, "What the agent should do instead", Use::option, "TEXT"}}},
        {"answer",
         Access::operate,
         "Answer an agent's questions",
         "muntin answer api SQLite 1,3 'text:in UTC, please'",
         {target,
          {"choices", Type::texts, "For each question: a label or a number, several joined by commas, or text:WORDS",
           Use::optional_argument, "CHOICE"},
          proposal,
          {"text", Type::text, "Your own words, for the last question answered here", Use::option, "TEXT"},
          {"skip_rest", Type::flag, "Leave the remaining questions unanswered"},
          {"back", Type::flag, "Go back to the question before"},
          // For each question, an object with its "choices".
          {"replies", Type::data}}},
        {"dismiss-survey",
         Access::operate,
         "Close an agent's feedback survey",
         "muntin dismiss-survey api",
         {target, proposal}},
        {"auto-unstick",
         Access::operate,
         "Clear surveys and what your rules allow, and stop at anything else",
         "muntin auto-unstick api",
         {target, {"max_steps", Type::integer, "Clear at most this many; 5 by default", Use::option, "N"}}},
        {"propose",
         Access::drive,
         "Put a request among the proposals, and wait: exit code 0 if it is allowed, 3 if not",
         "muntin propose 'Deploy to staging' --details \"$(git log -1)\" && ./deploy",
         {{"title", Type::text, "What is being asked for", Use::argument, "TITLE"},
          {"details", Type::text, "More for whoever decides", Use::option, "TEXT"},
          {"file", Type::text, "A file that they may edit before deciding", Use::option, "FILE"},
          timeout_parameter},
         true},
        {"audit",
         Access::read,
         "Print who sent or answered what on this machine, and how each turn ended",
         "muntin audit --since 8h",
         {{"since", Type::text, "Only the last 30m, 8h or 2d, say", Use::option, "SPAN"},
          {"session", Type::text, "Only this session's; REMOTE/NAME reads that remote's record", Use::option, "NAME"}}},

        // A payload from an agent's hook. Returns what the hook should print, when there is an answer.
        {.name = "hook", .parameters = {{"host", Type::text}, {"payload", Type::text}}},
        // As `status`, with how long its proposal has been open, for a machine that has another clock.
        {.name = "proposal-age", .parameters = {target}},
        // The session that most needs the user, or null.
        {.name = "neediest", .parameters = {servers}},
        {.name = "seen", .access = Access::operate, .parameters = {target}},
        // Waits for news that the caller's terminal should ring for.
        {.name = "next-call", .parameters = {{"except", Type::text}}},
    };
}

} // namespace muntin::protocol
