#include "base/format.hpp"
#include "base/utf8.hpp"
#include "ui/dashboard/views.hpp"

#include <boost/algorithm/string/replace.hpp>

namespace muntin::ui {

void draw_input_line(Frame& frame, std::string_view label, const LineEditor& editor) {
    const Rect area{{0, std::max(0, frame.hints.origin.row - 1)}, {frame.screen.columns, 1}};
    frame.surface.open_window(area);
    const int left = 1 + frame.surface.write(area.origin, area.size.columns / 2, formatted(" {} ❯", label),
                                             {.role = Role::keys, .bold = true});
    const auto cursor = draw_editor(frame.surface, {{left, area.origin.row}, {area.size.columns - left, 1}}, editor);
    frame.cursor = area.contains(cursor) ? std::optional(cursor) : std::nullopt;
}

Point draw_editor(Surface& surface, Rect area, const LineEditor& editor) {
    // Only the stretch around the cursor is measured, since the text may be a whole pasted file.
    const std::size_t reach = 4 * static_cast<std::size_t>(std::max(0, area.size.columns));
    const auto stretch = [&](std::size_t start, std::size_t size) {
        return boost::replace_all_copy(editor.text().substr(start, size), "\n", "↵");
    };
    const auto start = editor.cursor() - std::min(editor.cursor(), reach);
    auto before = stretch(start, editor.cursor() - start);
    while (!before.empty() && (is_continuation(before.front()) || printed_width(before) >= area.size.columns))
        before.erase(0, 1);
    const Point cursor{area.origin.column + surface.write(area.origin, area.size.columns, before), area.origin.row};
    surface.write(cursor, area.right() - cursor.column, stretch(editor.cursor(), reach));
    return cursor;
}

Rect draw_popup(Frame& frame, Size wanted, std::string_view title, bool warns_of_queue) {
    const auto screen = frame.screen;
    const bool warns = warns_of_queue && frame.model.would_queue();
    const Size size{std::min(wanted.columns + 4, screen.columns),
                    std::min(wanted.rows + (warns ? 3 : 2), std::max(1, screen.rows - 1))};
    const Rect box{{(screen.columns - size.columns) / 2, std::max(0, screen.rows - 1 - size.rows) / 2}, size};
    frame.surface.open_window(box);
    frame.surface.box(box, {.bold = true});
    frame.surface.write({box.origin.column + 1, box.origin.row}, size.columns - 2, formatted(" {} ", title),
                        {.bold = true});
    Rect area{{box.origin.column + 2, box.origin.row + 1}, {size.columns - 4, size.rows - 2}};
    if (warns && area.size.rows >= 2) {
        frame.surface.write(area.origin, area.size.columns,
                            formatted("⏳ It will queue: the cap of {} live is reached.", *frame.model.max_live),
                            {.role = Role::waiting});
        ++area.origin.row;
        --area.size.rows;
    }
    return area;
}

} // namespace muntin::ui
