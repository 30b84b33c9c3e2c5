#pragma once

#include "base/agent_text.hpp"
#include "protocol/json.hpp"

namespace muntin::protocol {

struct Question {
    struct Option {
        AgentText label;
        AgentText description;
        bool checked = false;

        bool operator==(const Option&) const = default;
    };

    AgentText text;
    std::vector<Option> options;
    bool multi_select = false;

    bool operator==(const Question&) const = default;
};

// Something that waits for the operator. Its id is never used again.
struct Proposal {
    std::string id;
    // permission, question, plan, trust, survey, diff, editor, login or other; request for one that was filed
    std::string kind;
    // For a permission: command, edit, read, fetch, mcp or other.
    std::optional<std::string> tool;
    AgentText subject;
    AgentText details;
    // Where a permission's command will run, if the agent has told.
    AgentText folder;
    // Why the user's rules or yolo left it for a person.
    std::optional<std::string> reason;
    // The agent hides part of it, so the subject may be incomplete.
    bool cropped = false;
    // Otherwise it can be answered only in the session itself.
    bool answerable = false;
    // The labels that can be chosen now.
    std::vector<AgentText> options;
    // Those that one answer must cover: all of them if the agent has told us them all, or else the one on the screen.
    std::vector<Question> questions;
    // Where the first of those stands among the dialog's questions, from 1; 0 if that is not known.
    int page = 0;
    int pages = 0;
    // For a filed request: a file that the operator may edit before answering.
    std::optional<std::string> file;
    // In seconds since 1970.
    std::int64_t since = 0;

    bool operator==(const Proposal&) const = default;
};

// A permission that was turned down with no person involved.
struct Denial {
    AgentText subject;
    std::string reason;
    // The agent has not been given another turn since.
    bool in_latest_turn = false;

    bool operator==(const Denial&) const = default;
};

json::value to_json(const AgentText& text);
json::value to_json(const Proposal& proposal);
Proposal proposal_from(const json::value& value);

} // namespace muntin::protocol
