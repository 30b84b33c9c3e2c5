#include "base/format.hpp"
#include "ui/dashboard/help.hpp"
#include "ui/dashboard/views.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

// Opens a bordered window in the middle, clear of the hint line, and returns the room for its text.
Rect open_popup(Surface& surface, Size screen, Size wanted, std::string_view title) {
    const Size size{std::min(wanted.columns + 4, screen.columns),
                    std::min(wanted.rows + 2, std::max(1, screen.rows - 1))};
    const Rect frame{{(screen.columns - size.columns) / 2, std::max(0, screen.rows - 1 - size.rows) / 2}, size};
    surface.open_window(frame);
    surface.box(frame, {.bold = true});
    surface.write({frame.origin.column + 1, frame.origin.row}, size.columns - 2, title, {.bold = true});
    return {{frame.origin.column + 2, frame.origin.row + 1}, {size.columns - 4, size.rows - 2}};
}

constexpr int dialog_columns = 60;

int banner_rows(const Model& model) {
    return model.would_queue() ? 1 : 0;
}

// Takes the area's first row, if there is something to say.
void draw_queue_banner(Surface& surface, const Model& model, Rect& area) {
    if (!model.would_queue() || area.size.rows < 2)
        return;
    surface.write(area.origin, area.size.columns,
                  formatted("⏳ It will queue: the cap of {} live is reached.", *model.max_live),
                  {.role = Role::waiting});
    ++area.origin.row;
    --area.size.rows;
}

void draw_picker(Surface& surface, const Model& model, const mode::Picking& picking, Size screen) {
    const auto& picker = picking.picker;
    const auto choices = picker.shown();
    int name_columns = 0;
    for (const auto& choice : choices)
        name_columns = std::max(name_columns, printed_width(choice.name));
    const bool creates = picking.action == Action::create;
    const std::string other_title = picking.action == Action::layout ? " Layout " : " Edit ";
    const auto title = creates ? " New session " : other_title;
    auto area = open_popup(surface, screen,
                           {std::max(dialog_columns, name_columns + 14),
                            static_cast<int>(choices.size()) + (creates ? banner_rows(model) : 0)},
                           picker.typed().empty() ? title : title + "· " + picker.typed() + ' ');
    if (creates)
        draw_queue_banner(surface, model, area);

    const int first = std::max(0, picker.current() + 1 - area.size.rows);
    for (int index = first; index < std::min<int>(std::ssize(choices), first + area.size.rows); ++index) {
        const bool current = index == picker.current();
        Point at{area.origin.column, area.origin.row + index - first};
        const auto write = [&](int columns, std::string_view text, Look look) {
            look.inverse = current;
            surface.write(at, area.right() - at.column, text, look);
            at.column += columns;
        };
        surface.fill({at, {area.size.columns, 1}}, " ", {.inverse = current});
        std::vector<vt::KeyEvent> click(std::abs(index - picker.current()),
                                        model.keys.key(index < picker.current() ? Action::previous : Action::next));
        click.push_back({vt::key::enter});
        surface.add_button({{at, {area.size.columns, 1}}, std::move(click)});
        write(1, current ? "▸" : " ", {.bold = true});
        write(2, index < 9 ? std::to_string(index + 1) : "", {.dim = !current});
        write(name_columns + 2, choices[index].name, {.bold = true});
        write(0, choices[index].detail, {.dim = !current});
    }
}

std::optional<Point> draw_form(Surface& surface, const Model& model, const CreateForm& form, Size screen) {
    constexpr int label_columns = 11;
    const int columns = std::min(dialog_columns, screen.columns - 4);
    const auto note = form.starting ? "starting…" : printable(form.error);
    const auto notes = note.empty() ? std::vector<std::string_view>() : wrap_line(note, columns);
    auto area =
        open_popup(surface, screen, {columns, banner_rows(model) + static_cast<int>(form.fields.size() + notes.size())},
                   formatted(" New session · {} ", form.profile));
    draw_queue_banner(surface, model, area);

    std::optional<Point> cursor;
    auto at = area.origin;
    for (std::size_t index = std::max<int>(0, static_cast<int>(form.current) + 1 - area.size.rows);
         index < form.fields.size() && at.row < area.bottom(); ++index, ++at.row) {
        const auto& [label, placeholder, editor] = form.fields.at(index);
        const bool current = index == form.current;
        surface.write(at, area.size.columns, formatted("{}{}", current ? "▸" : " ", label),
                      {.role = current ? Role::keys : Role::plain, .bold = true});
        const Rect field{{at.column + label_columns, at.row}, {area.size.columns - label_columns, 1}};
        if (editor.text().empty())
            surface.write(field.origin, field.size.columns, placeholder, {.dim = true});
        if (const auto place = draw_editor(surface, field, editor); current && area.contains(place))
            cursor = place;
    }
    for (auto line = notes.begin(); line != notes.end() && at.row < area.bottom(); ++line, ++at.row)
        surface.write(at, area.size.columns, *line, form.starting ? Look{.dim = true} : Look{.role = Role::failed});
    return cursor;
}

std::optional<Scroll> draw_help(Surface& surface, const Model& model, const mode::Help& help, Size screen) {
    constexpr int key_columns = 15;
    constexpr int column_width = 38;
    const auto columns = help_columns(model.keys, screen.columns >= 2 * column_width + 4 ? 2 : 1);
    const int height = static_cast<int>(std::max(columns.front().size(), columns.back().size()));
    const auto area = open_popup(surface, screen, {static_cast<int>(columns.size()) * column_width, height},
                                 formatted(" Keys ({}) ", model.keys.label(Action::help)));
    const int rows = std::max(1, area.size.rows);
    const int first = std::clamp(help.scroll.value_or(Scroll()).first_row, 0, height - rows);

    int left = area.origin.column;
    for (const auto& column : columns) {
        const int width = std::min(column_width, area.right() - left);
        for (int index = first; index < std::min<int>(std::ssize(column), first + area.size.rows); ++index) {
            const auto& [keys, meaning] = column[index];
            const int row = area.origin.row + index - first;
            const int indent = meaning.empty() ? 0 : 1;
            const int used = surface.write({left + indent, row}, width - indent, keys,
                                           {.role = indent ? Role::keys : Role::plain, .bold = true});
            const int offset = std::max(key_columns, used + 2);
            surface.write({left + offset, row}, width - offset, meaning);
        }
        left += column_width;
    }
    return rows < height ? std::optional(Scroll{first, rows}) : std::nullopt;
}

} // namespace

void draw_popup(Surface& surface, const Model& model, Size size, Drawn& drawn) {
    if (const auto* picking = std::get_if<mode::Picking>(&model.mode))
        draw_picker(surface, model, *picking, size);
    else if (const auto* creating = std::get_if<mode::Creating>(&model.mode))
        drawn.cursor = draw_form(surface, model, creating->form, size);
    else if (const auto* help = std::get_if<mode::Help>(&model.mode))
        drawn.help_scroll = draw_help(surface, model, *help, size);
}

} // namespace muntin::ui
