#include "client/remote_wish.hpp"

namespace muntin::client {

json::value to_json(const SessionWish& wish) {
    using protocol::to_json;
    const auto size = [](const std::optional<Size>& given) { return given ? to_json(to_string(*given)) : nullptr; };
    json::array palette;
    for (const auto& [slot, color] : wish.palette)
        palette.push_back(json::object{{"slot", static_cast<int>(slot)}, {"color", vt::color_specification(color)}});
    return json::object{{"profile", to_json(wish.profile)},
                        {"agent", to_json(wish.agent)},
                        {"command", to_json(wish.command)},
                        {"folder", wish.folder ? to_json(wish.folder->native()) : nullptr},
                        {"pinned_size", size(wish.pinned_size)},
                        {"first_size", size(wish.first_size)},
                        {"palette", palette},
                        {"worktree", to_json(wish.worktree)},
                        {"container", to_json(wish.container)},
                        {"prompt", to_json(wish.prompt)},
                        {"stop_when_done", wish.stop_when_done}};
}

SessionWish wish_from(const json::value& value) {
    const protocol::Fields fields(value);
    const auto size = [&](std::string_view key) {
        const auto text = fields.text(key);
        return text ? std::optional(parse_size(*text)) : std::nullopt;
    };
    SessionWish wish{.profile = fields.text("profile"),
                     .agent = fields.text("agent"),
                     .command = fields.texts("command"),
                     .folder = fields.text("folder"),
                     .pinned_size = size("pinned_size"),
                     .first_size = size("first_size"),
                     .worktree = fields.text("worktree"),
                     .container = fields.text("container"),
                     .prompt = fields.text("prompt"),
                     .stop_when_done = fields.flag("stop_when_done")};
    for (const auto& item : fields.items("palette")) {
        const protocol::Fields entry(item);
        if (const auto color = vt::parse_color(entry.required_text("color")))
            wish.palette.push_back({static_cast<vt::PaletteSlot>(entry.integer("slot").value_or(0)), *color});
    }
    return wish;
}

} // namespace muntin::client
