#include "ui/dashboard/views.hpp"

namespace muntin::ui {

std::optional<Point> draw_input_line(Chrome& chrome, const Model& model, Rect hints) {
    const auto* typing = std::get_if<mode::Typing>(&model.mode);
    const auto* answering = std::get_if<mode::Answering>(&model.mode);
    if (!typing && !(answering && answering->words))
        return std::nullopt;
    const auto& editor = typing ? model.input : *answering->words;
    const Rect area{{0, std::max(0, hints.origin.row - 1)}, {hints.size.columns, 1}};
    chrome.open_window(area);
    const auto label = typing ? ' ' + typing->session.name + " ❯" : std::string(" your words ❯");
    const int left = 1 + chrome.write(area.origin, area.size.columns / 2, label, {.hue = Hue::cyan, .bold = true});
    const int room = area.size.columns - left - 1;

    // Only the stretch around the cursor is measured, since the text may be a whole pasted file.
    const std::size_t reach = 4 * static_cast<std::size_t>(area.size.columns);
    const std::string_view text = editor.text();
    auto before = text.substr(0, editor.cursor());
    const auto drop_first = [&] {
        do
            before.remove_prefix(1);
        while (!before.empty() && (before.front() & 0xc0) == 0x80);
    };
    if (before.size() > reach)
        before.remove_prefix(before.size() - reach);
    while (!before.empty() && Chrome::width(before) > room)
        drop_first();
    const Point cursor{left + chrome.write({left, area.origin.row}, room, before), area.origin.row};
    chrome.write(cursor, area.right() - cursor.column, text.substr(editor.cursor(), reach));
    return area.contains(cursor) ? std::optional(cursor) : std::nullopt;
}

} // namespace muntin::ui
