#include "protocol/proposal.hpp"

namespace muntin::protocol {
namespace {

AgentText agent_text(const Fields& fields, std::string_view key) {
    return AgentText(fields.text(key).value_or(""));
}

json::value question_to_json(const Question& question) {
    json::array options;
    for (const auto& [label, description, checked] : question.options)
        options.push_back(
            json::object{{"label", to_json(label)}, {"description", to_json(description)}, {"checked", checked}});
    return json::object{
        {"text", to_json(question.text)}, {"options", options}, {"multi_select", question.multi_select}};
}

Question question_from(const Fields& fields) {
    Question question{.text = agent_text(fields, "text"), .multi_select = fields.flag("multi_select")};
    for (const auto& value : fields.items("options")) {
        const Fields option(value);
        question.options.push_back(
            {agent_text(option, "label"), agent_text(option, "description"), option.flag("checked")});
    }
    return question;
}

} // namespace

json::value to_json(const AgentText& text) {
    return text.empty() ? json::value() : json::string(text.unescaped());
}

json::value to_json(const Proposal& proposal) {
    json::array options;
    for (const auto& label : proposal.options)
        options.emplace_back(label.unescaped());
    json::array questions;
    for (const auto& question : proposal.questions)
        questions.push_back(question_to_json(question));
    const auto if_known = [](int number) { return number > 0 ? json::value(number) : nullptr; };
    return json::object{{"id", proposal.id.empty() ? nullptr : to_json(proposal.id)},
                        {"kind", proposal.kind},
                        {"subject", to_json(proposal.subject)},
                        {"options", options},
                        {"tool", to_json(proposal.tool)},
                        {"details", to_json(proposal.details)},
                        {"folder", to_json(proposal.folder)},
                        {"reason", to_json(proposal.reason)},
                        {"cropped", proposal.cropped},
                        {"answerable", proposal.answerable},
                        {"questions", questions},
                        {"page", if_known(proposal.page)},
                        {"pages", if_known(proposal.pages)},
                        {"file", to_json(proposal.file)},
                        {"since", proposal.since > 0 ? json::value(proposal.since) : nullptr}};
}

Proposal proposal_from(const json::value& value) {
    const Fields fields(value);
    Proposal proposal{.id = fields.text("id").value_or(""),
                      .kind = fields.required_text("kind"),
                      .tool = fields.text("tool"),
                      .subject = agent_text(fields, "subject"),
                      .details = agent_text(fields, "details"),
                      .folder = agent_text(fields, "folder"),
                      .reason = fields.text("reason"),
                      .cropped = fields.flag("cropped"),
                      .answerable = fields.flag("answerable"),
                      .page = static_cast<int>(fields.integer("page").value_or(0)),
                      .pages = static_cast<int>(fields.integer("pages").value_or(0)),
                      .file = fields.text("file"),
                      .since = fields.integer("since").value_or(0)};
    for (const auto& label : fields.texts("options"))
        proposal.options.emplace_back(label);
    for (const auto& question : fields.items("questions"))
        proposal.questions.push_back(question_from(Fields(question)));
    return proposal;
}

} // namespace muntin::protocol
