#include "runtime/sessions/session_record.hpp"

namespace muntin::runtime {

BOOST_DESCRIBE_STRUCT(LifeCycle::Facts, (),
                      (ticket, stop_asked, ended, exit_code, stopped, interrupted, failure, archived))

SessionRecord record_from(const json::value& value) {
    const protocol::Fields fields(value);
    const auto run = fields.required_text("id");
    if (fields.find("session_id"))
        return protocol::from_json<SessionRecord>(value);

    // Format 1 was flat, so each nested part finds its fields in the whole.
    auto upgraded = value.as_object();
    upgraded.insert(
        {{"session_id", run},
         {"format_1_name", protocol::to_json(fields.text("name"))},
         {"started_as_agent", fields.flag("vouched")},
         {"wrapper", value},
         {"life", value},
         {"usage", value},
         {"conversation", protocol::encoded(agents::Conversation{fields.text("conversation_id").value_or(""),
                                                                 fields.text("conversation_file").value_or("")})}});
    return protocol::from_json<SessionRecord>(upgraded);
}

} // namespace muntin::runtime

namespace muntin::protocol {

using runtime::LifeCycle;

template <>
const Shape ShapeOf<LifeCycle>::shape{
    .kind = Shape::Kind::record,
    .write = [](const Shape&, const void* from) { return encoded(static_cast<const LifeCycle*>(from)->facts()); },
    .read = [](const Shape&, const json::value& value, std::string_view,
               void* into) { *static_cast<LifeCycle*>(into) = LifeCycle(from_json<LifeCycle::Facts>(value)); }};

} // namespace muntin::protocol
