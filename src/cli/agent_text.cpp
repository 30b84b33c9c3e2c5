#include "cli/agent_text.hpp"

#include "base/format.hpp"
#include "cli/session_text.hpp"

#include <unistd.h>

#include <array>
#include <ctime>

namespace muntin::cli {
namespace {

using protocol::Fields;

// Every line gets the margin, so that an agent's text cannot pass for a line of ours.
std::string indented(const AgentText& text, std::string_view margin) {
    const auto safe = text.printable_block();
    std::string block;
    for (const auto line : lines_of(safe))
        block += formatted("{}{}\n", margin, line);
    return block;
}

} // namespace

std::string local_time(double seconds) {
    const auto time = static_cast<std::time_t>(seconds);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T", ::localtime_r(&time, &parts))};
}

std::string reply_for_output(std::string text) {
    if (!text.ends_with('\n'))
        text += '\n';
    return ::isatty(STDOUT_FILENO) ? AgentText(text).printable_block() : text;
}

std::string proposal_text(const std::string& session, const protocol::Proposal& proposal) {
    std::vector<std::string> heading{proposal.id, session == proposal.id ? "" : session, proposal.kind,
                                     proposal.tool.value_or("")};
    std::erase(heading, "");
    auto text = join(heading, "  ") + (proposal.cropped ? "  (the agent hides part of it)\n" : "\n");
    if (proposal.questions.empty())
        text += indented(proposal.subject, "    ");
    int page = proposal.page;
    for (const auto& [question, options, multi_select] : proposal.questions) {
        const auto place = proposal.pages > 1 && page > 0 ? formatted("[q {}/{}] ", page++, proposal.pages) : "";
        text += formatted("    {}{}{}\n", place, question.printable_line(), multi_select ? " (any of)" : "");
        int number = 0;
        for (const auto& option : options)
            text += formatted("      {}. {}{}{}\n", ++number, option.label.printable_line(),
                              option.description.empty() ? "" : ": ", option.description.printable_line());
    }
    if (proposal.file)
        text += "    file: " + printable(*proposal.file) + '\n';
    if (!proposal.folder.empty())
        text += "    in: " + proposal.folder.printable_line() + '\n';
    if (proposal.reason)
        text += "    left for you: " + printable(*proposal.reason) + '\n';
    return text + indented(proposal.details, "    | ");
}

std::string proposals_text(const json::value& result) {
    std::string text;
    for (const auto& entry : result.as_array())
        text += proposal_text(Fields(entry).required_text("session"), protocol::proposal_from(entry));
    return text;
}

std::string held_text(const json::value& result) {
    std::string text;
    for (const auto& value : result.as_array()) {
        const Fields prompt(value);
        text += formatted("{}, from {}:\n", printable(prompt.required_text("id")),
                          printable(prompt.required_text("actor")));
        text += indented(AgentText(prompt.required_text("text")), "    ");
    }
    return text;
}

std::string transcript_text(const json::value& result) {
    std::string text;
    for (const auto& turn : result.as_array()) {
        for (const auto& value : Fields(turn).items("entries")) {
            const Fields entry(value);
            const auto tool = entry.text("tool");
            text += formatted("{}{}:\n", entry.required_text("kind"), tool ? ' ' + printable(*tool) : "");
            text += indented(AgentText(entry.required_text("text")), "    ");
        }
        const auto cost = Fields(turn).number("cost_usd");
        text += cost ? formatted("-- end of turn, ${:.4f}\n\n", *cost) : "-- end of turn\n\n";
    }
    return text;
}

std::string explanation_text(const json::value& result) {
    const Fields fields(result);
    std::vector<std::vector<std::string>> rows{{"state", fields.required_text("state")}};
    for (const auto& evidence : fields.items("evidence"))
        rows.push_back({Fields(evidence).required_text("source"), Fields(evidence).required_text("finding")});
    const auto* dialog = fields.find("dialog");
    return table(rows) + (dialog ? proposal_text("", protocol::proposal_from(*dialog)) : "");
}

std::string audit_text(const json::value& result) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& value : result.as_array()) {
        const Fields entry(value);
        std::vector<std::string> details;
        for (const auto* key : {"proposal", "workspace", "subject", "answers", "rule", "reason"}) {
            if (const auto detail = entry.text(key))
                details.push_back(key == std::string_view("subject") ? quoted_text(*detail) : *detail);
        }
        const auto session = entry.text("session").value_or("");
        rows.push_back({local_time(entry.number("time").value_or(0)), session.empty() ? "-" : session,
                        entry.text("actor").value_or("-"), entry.text("action").value_or("turn"),
                        entry.required_text("outcome")});
        if (!details.empty())
            rows.back().push_back(join(details, "; "));
    }
    return table(rows);
}

} // namespace muntin::cli
