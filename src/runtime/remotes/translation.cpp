#include "runtime/remotes/translation.hpp"

#include "base/format.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

#include <algorithm>
#include <array>

namespace muntin::runtime {
namespace {

constexpr std::size_t longest_label = 4096;

// Every client already holds these as AgentText, and must get them exactly as the agent wrote them.
bool holds_agent_text(std::string_view key) {
    static constexpr auto keys = std::to_array<std::string_view>(
        {"text", "subject", "details", "label", "description", "options", "capture", "reply"});
    return std::ranges::count(keys, key) > 0;
}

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

json::value Translation::result(std::string_view operation, json::value value) const {
    translate(value, "");
    if (operation == "read")
        value.at("text") = with_only_colours(protocol::Fields(value).required_text("text"));
    return value;
}

Error Translation::error(const json::value& value) const {
    const protocol::Fields fields(value);
    const auto code = fields.integer("code").value_or(0);
    const bool known = code > 0 && code <= static_cast<int>(ExitCode::needs_operator);
    return {known ? static_cast<ExitCode>(code) : ExitCode::failed,
            formatted("{}: {}", m_name, printable(fields.required_text("message").substr(0, longest_label)))};
}

void Translation::translate(json::value& value, std::string_view key) const {
    if (auto* items = value.if_array()) {
        for (auto& item : *items)
            translate(item, key);
    } else if (auto* object = value.if_object()) {
        translate_members(*object);
    } else if (auto* text = value.if_string(); text && !holds_agent_text(key)) {
        const bool named =
            !text->empty() && (key == "name" || key == "session" || key == "sessions" || key == "proposal");
        *text = (named ? m_name + '/' : "") + printable(std::string_view(*text).substr(0, longest_label));
    }
}

void Translation::translate_members(json::object& object) const {
    const auto text_at = [&](std::string_view key) {
        const auto* value = object.if_contains(key);
        return value && value->is_string() ? std::string(value->get_string()) : "";
    };
    const auto id = text_at("id");
    for (auto& member : object) {
        translate(member.value(), member.key());
    }
    if (object.contains("origin") && object.contains("name")) {
        object["id"] = local_id(id).text;
        object["remote"] = m_name;
        // Its panes and terminals are not the ones that have those names here.
        object["pane"] = nullptr;
        object["ttys"] = json::array();
        object["focused"] = false;
    }
    if (object.contains("kind") && (object.contains("answerable") || object.contains("file"))) {
        if (!id.empty())
            object["id"] = m_name + '/' + text_at("id");
        // The dashboard would open the file that has this path here.
        if (const auto file = text_at("file"); !file.empty())
            object["details"] = formatted("file on {}: {}\n{}", m_name, file, text_at("details"));
        object["file"] = nullptr;
    }
}

} // namespace muntin::runtime
