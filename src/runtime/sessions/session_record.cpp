#include "runtime/sessions/session_record.hpp"

namespace muntin::runtime {

json::value to_json(const SessionRecord& record) {
    using protocol::to_json;
    const auto life = record.life.facts();
    return json::object{{"id", record.id},
                        {"name", record.name},
                        {"agent", to_json(record.agent)},
                        {"vouched", record.started_as_agent},
                        {"profile", to_json(record.profile)},
                        {"command", to_json(record.command)},
                        {"cwd", to_json(record.cwd)},
                        {"config_file", to_json(record.config_file)},
                        {"grants_operator", record.grants_operator},
                        {"bridged", record.bridged},
                        {"fell_back", record.fell_back},
                        {"started_by_agent", record.started_by_agent},
                        {"pane", to_json(record.pane)},
                        {"project_folder", to_json(record.project_folder)},
                        {"worktree", record.worktree ? to_json(*record.worktree) : nullptr},
                        {"owns_worktree", record.owns_worktree},
                        {"wrap", to_json(record.wrapper.wrap)},
                        {"down", to_json(record.wrapper.down)},
                        {"container", to_json(record.wrapper.container)},
                        {"cleared", record.wrapper.cleared},
                        {"forked_from", to_json(record.forked_from)},
                        {"awaits_conversation", record.awaits_conversation},
                        {"stop_when_done", record.stop_when_done},
                        {"ticket", to_json(life.ticket)},
                        {"first_prompt", to_json(record.first_prompt)},
                        {"limited_until", to_json(record.limited_until)},
                        {"stop_asked", life.stop_asked},
                        {"ended", life.ended},
                        {"exit_code", to_json(life.exit_code)},
                        {"stopped", life.stopped},
                        {"interrupted", life.interrupted},
                        {"failure", to_json(life.failure)},
                        {"archived", life.archived},
                        {"resumed", record.resumed},
                        {"unread", record.unread},
                        {"answer_unconfirmed", record.answer_unconfirmed},
                        {"conversation_id", to_json(record.conversation.id)},
                        {"conversation_file", to_json(record.conversation.file.native())},
                        {"model", to_json(record.usage.model)},
                        {"cost_usd", to_json(record.usage.cost_usd)},
                        {"context_percent", to_json(record.usage.context_percent)}};
}

SessionRecord record_from(const json::value& value) {
    const protocol::Fields fields(value);
    const auto* pane = fields.find("pane");
    const auto* worktree = fields.find("worktree");
    return {
        {.id = fields.required_text("id"),
         .name = fields.text("name").value_or(""),
         .agent = fields.text("agent"),
         .started_as_agent = fields.flag("vouched"),
         .profile = fields.text("profile"),
         .command = fields.texts("command"),
         .cwd = fields.required_text("cwd"),
         .config_file = fields.text("config_file"),
         .project_folder = fields.text("project_folder"),
         .grants_operator = fields.flag("grants_operator"),
         .bridged = fields.flag("bridged"),
         .worktree = worktree ? std::optional(protocol::from_json<protocol::WorktreeInfo>(*worktree)) : std::nullopt,
         .owns_worktree = fields.flag("owns_worktree"),
         .wrapper = {fields.texts("wrap"), fields.texts("down"), fields.text("container"), fields.flag("cleared")},
         .forked_from = fields.text("forked_from"),
         .awaits_conversation = fields.flag("awaits_conversation"),
         .stop_when_done = fields.flag("stop_when_done"),
         .first_prompt = fields.text("first_prompt")},
        fields.flag("fell_back"),
        fields.flag("started_by_agent"),
        pane ? std::optional(protocol::address_from(*pane)) : std::nullopt,
        LifeCycle({fields.integer("ticket"), fields.flag("stop_asked"), fields.flag("ended"),
                   fields.integer("exit_code"), fields.flag("stopped"), fields.flag("interrupted"),
                   fields.text("failure"), fields.flag("archived")}),
        fields.integer("limited_until"),
        fields.flag("resumed"),
        static_cast<int>(fields.integer("unread").value_or(0)),
        fields.flag("answer_unconfirmed"),
        {fields.text("conversation_id").value_or(""), fields.text("conversation_file").value_or("")},
        {AgentText(fields.text("model").value_or("")), fields.number("cost_usd"), fields.integer("context_percent")}};
}

} // namespace muntin::runtime
