#include "base/format.hpp"
#include "base/utf8.hpp"
#include "ui/dashboard/views.hpp"

namespace muntin::ui {
namespace {

std::string with_visible_breaks(std::string_view text) {
    std::string shown;
    for (const char byte : text)
        byte == '\n' ? shown += "↵" : shown += byte;
    return shown;
}

std::pair<std::string, const LineEditor*> label_and_editor(const Model& model) {
    if (const auto* typing = std::get_if<mode::Typing>(&model.mode))
        return {formatted(" {} ❯", typing->session.name), &model.input};
    if (const auto* searching = std::get_if<mode::Searching>(&model.mode))
        return {" search ❯", &searching->text};
    if (const auto* answering = std::get_if<mode::Answering>(&model.mode); answering && answering->words)
        return {" your words ❯", &*answering->words};
    return {};
}

} // namespace

std::optional<Point> draw_input_line(Surface& surface, const Model& model, Rect hints) {
    const auto [label, editor] = label_and_editor(model);
    if (!editor)
        return std::nullopt;
    const Rect area{{0, std::max(0, hints.origin.row - 1)}, {hints.size.columns, 1}};
    surface.open_window(area);
    const int left = 1 + surface.write(area.origin, area.size.columns / 2, label, {.role = Role::keys, .bold = true});
    const auto cursor = draw_editor(surface, {{left, area.origin.row}, {area.size.columns - left, 1}}, *editor);
    return area.contains(cursor) ? std::optional(cursor) : std::nullopt;
}

Point draw_editor(Surface& surface, Rect area, const LineEditor& editor) {
    // Only the stretch around the cursor is measured, since the text may be a whole pasted file.
    const std::size_t reach = 4 * static_cast<std::size_t>(std::max(0, area.size.columns));
    const std::string_view text = editor.text();
    const auto start = editor.cursor() - std::min(editor.cursor(), reach);
    auto before = with_visible_breaks(text.substr(start, editor.cursor() - start));
    while (!before.empty() && (is_continuation(before.front()) || printed_width(before) >= area.size.columns))
        before.erase(0, 1);
    const Point cursor{area.origin.column + surface.write(area.origin, area.size.columns, before), area.origin.row};
    surface.write(cursor, area.right() - cursor.column, with_visible_breaks(text.substr(editor.cursor(), reach)));
    return cursor;
}

} // namespace muntin::ui
