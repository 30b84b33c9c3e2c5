#include "runtime/session_record.hpp"

namespace muntin::runtime {

json::value to_json(const SessionRecord& record) {
    using protocol::to_json;
    return json::object{{"id", record.id},
                        {"name", record.name},
                        {"agent", to_json(record.agent)},
                        {"vouched", record.vouched},
                        {"profile", to_json(record.profile)},
                        {"command", to_json(record.command)},
                        {"cwd", to_json(record.cwd)},
                        {"config_file", to_json(record.config_file)},
                        {"grants_operator", record.grants_operator},
                        {"bridged", record.bridged},
                        {"fell_back", record.fell_back},
                        {"started_by_agent", record.started_by_agent},
                        {"pane", to_json(record.pane)},
                        {"ended", record.ended},
                        {"exit_code", to_json(record.exit_code)},
                        {"stopped", record.stopped},
                        {"archived", record.archived},
                        {"unread", record.unread},
                        {"conversation_id", to_json(record.conversation.id)},
                        {"conversation_file", to_json(record.conversation.file.native())},
                        {"model", to_json(record.usage.model)},
                        {"cost_usd", to_json(record.usage.cost_usd)},
                        {"context_percent", to_json(record.usage.context_percent)}};
}

SessionRecord record_from(const json::value& value) {
    const protocol::Fields fields(value);
    const auto* pane = fields.find("pane");
    return {
        .id = fields.required_text("id"),
        .name = fields.text("name").value_or(""),
        .agent = fields.text("agent"),
        .vouched = fields.flag("vouched"),
        .profile = fields.text("profile"),
        .command = fields.texts("command"),
        .cwd = fields.required_text("cwd"),
        .config_file = fields.text("config_file"),
        .grants_operator = fields.flag("grants_operator"),
        .bridged = fields.flag("bridged"),
        .fell_back = fields.flag("fell_back"),
        .started_by_agent = fields.flag("started_by_agent"),
        .pane = pane ? std::optional(protocol::address_from(*pane)) : std::nullopt,
        .ended = fields.flag("ended"),
        .exit_code = fields.integer("exit_code"),
        .stopped = fields.flag("stopped"),
        .archived = fields.flag("archived"),
        .unread = static_cast<int>(fields.integer("unread").value_or(0)),
        .conversation = {fields.text("conversation_id").value_or(""), fields.text("conversation_file").value_or("")},
        .usage = {AgentText(fields.text("model").value_or("")), fields.number("cost_usd"),
                  fields.integer("context_percent")}};
}

} // namespace muntin::runtime
