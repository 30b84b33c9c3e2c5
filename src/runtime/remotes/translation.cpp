#include "runtime/remotes/translation.hpp"

#include "base/format.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace muntin::runtime {
namespace {

constexpr std::size_t longest_label = 4096;

// A screen is printed as it is, since our own emulator leaves nothing in it but text and colours.
std::string with_only_colours(std::string_view screen) {
    std::string safe;
    bool first = true;
    for (auto part : split(screen, '\x1b')) {
        if (!std::exchange(first, false)) {
            const auto end = part.find_first_not_of("0123456789;:", 1);
            const bool colours = part.starts_with('[') && end != std::string_view::npos && part[end] == 'm';
            safe += colours ? "\x1b" : printable("\x1b");
        }
        safe += AgentText(part).printable_block();
    }
    return safe;
}

} // namespace

protocol::HostId Translation::local_id(std::string_view id) const {
    const boost::uuids::name_generator_sha1 digest(boost::uuids::ns::url());
    const auto text = to_string(digest(formatted("{}\n{}", m_identity, id)));
    return protocol::HostId::parse(text.substr(text.size() - 10));
}

json::value Translation::of(const protocol::Shape& shape, json::value value) const {
    translate(shape, value);
    return value;
}

Error Translation::error(const json::value& value) const {
    const protocol::Fields fields(value);
    const auto code = fields.integer("code").value_or(0);
    const bool known = code > 0 && code <= static_cast<int>(ExitCode::needs_operator);
    return {known ? static_cast<ExitCode>(code) : ExitCode::failed,
            formatted("{}: {}", m_name, printable(fields.required_text("message").substr(0, longest_label)))};
}

void Translation::translate(const protocol::Shape& declared, json::value& value) const {
    const auto& shape = declared.without_optional();
    if (auto* items = value.if_array()) {
        for (auto& item : *items)
            translate(shape.kind == protocol::Shape::Kind::list ? *shape.inner : protocol::shape_of<std::string>, item);
    } else if (auto* object = value.if_object()) {
        translate_record(shape, *object);
    } else if (auto* text = value.if_string(); text && shape.meaning != protocol::Meaning::agent_text) {
        *text = translate_text(shape.meaning, *text);
    }
}

std::string Translation::translate_text(protocol::Meaning meaning, std::string_view text) const {
    using protocol::Meaning;
    if (meaning == Meaning::screen)
        return with_only_colours(text);
    const bool named = meaning == Meaning::session_name || meaning == Meaning::proposal_id ||
                       (meaning == Meaning::session_or_folder && !text.starts_with('/'));
    return (named && !text.empty() ? m_name + '/' : "") + printable(text.substr(0, longest_label));
}

void Translation::translate_record(const protocol::Shape& shape, json::object& object) const {
    const auto text_at = [&](std::string_view key) {
        const auto* value = object.if_contains(key);
        return value && value->is_string() ? std::string(value->get_string()) : "";
    };
    const auto id = text_at("id");
    for (auto& member : object) {
        const auto* field = shape.field(member.key());
        translate(field ? *field->shape : protocol::shape_of<std::string>, member.value());
    }
    if (shape.is_a(protocol::shape_of<protocol::SessionInfo>)) {
        object["id"] = local_id(id).text;
        object["remote"] = m_name;
        // Its panes and terminals are not the ones that have those names here.
        object["pane"] = nullptr;
        object["ttys"] = json::array();
        object["focused"] = false;
    } else if (shape.is_a(protocol::shape_of<protocol::Proposal>)) {
        // The dashboard would open the file that has this path here.
        if (const auto file = text_at("file"); !file.empty())
            object["details"] = formatted("file on {}: {}\n{}", m_name, file, text_at("details"));
        object["file"] = nullptr;
    }
}

} // namespace muntin::runtime
