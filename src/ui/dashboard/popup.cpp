#include "base/text.hpp"
#include "ui/dashboard/views.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

// Opens a bordered window in the middle, clear of the hint line, and returns the room for its text.
Rect open_popup(Chrome& chrome, Size screen, Size wanted, std::string_view title) {
    const Size size{std::min(wanted.columns + 4, screen.columns),
                    std::min(wanted.rows + 2, std::max(1, screen.rows - 1))};
    const Rect frame{{(screen.columns - size.columns) / 2, std::max(0, screen.rows - 1 - size.rows) / 2}, size};
    chrome.open_window(frame);
    chrome.box(frame, {.bold = true});
    chrome.write({frame.origin.column + 1, frame.origin.row}, size.columns - 2, title, {.bold = true});
    return {{frame.origin.column + 2, frame.origin.row + 1}, {size.columns - 4, size.rows - 2}};
}

void draw_picker(Chrome& chrome, const mode::Picking& picking, Size screen) {
    const auto& picker = picking.picker;
    const auto choices = picker.shown();
    int name_columns = 0;
    for (const auto& choice : choices)
        name_columns = std::max(name_columns, Chrome::width(choice.name));
    const std::string title = picking.action == Action::create ? " New session " : " Layout ";
    const auto area = open_popup(chrome, screen, {52, static_cast<int>(choices.size())},
                                 picker.typed().empty() ? title : title + "· " + picker.typed() + ' ');

    const int first = std::max(0, picker.current() + 1 - area.size.rows);
    for (int index = first; index < std::min<int>(std::ssize(choices), first + area.size.rows); ++index) {
        const bool current = index == picker.current();
        Point at{area.origin.column, area.origin.row + index - first};
        const auto write = [&](int columns, std::string_view text, Look look) {
            look.inverse = current;
            chrome.write(at, area.right() - at.column, text, look);
            at.column += columns;
        };
        chrome.fill({at, {area.size.columns, 1}}, L' ', {.inverse = current});
        write(1, current ? "▸" : " ", {.bold = true});
        write(2, index < 9 ? std::to_string(index + 1) : "", {.dim = !current});
        write(name_columns + 2, choices[index].name, {.bold = true});
        write(0, choices[index].detail, {.dim = !current});
    }
}

struct HelpLine {
    std::string keys;
    // Empty for a heading.
    std::string_view meaning;
};

std::vector<std::vector<HelpLine>> help_groups() {
    std::vector<std::vector<HelpLine>> groups;
    for (const auto& binding : key_bindings()) {
        if (groups.empty() || groups.back().front().keys != binding.group)
            groups.push_back({{std::string(binding.group)}});
        std::vector<std::string> labels;
        labels.reserve(binding.keys.size());
        for (const auto key : binding.keys)
            labels.push_back(key_label(key));
        groups.back().push_back({join(labels, " "), binding.help});
        // These two are fixed, and so are not in the table.
        if (binding.action == Action::previous)
            groups.back().push_back({"1-9", "session by position"});
        if (binding.action == Action::hand_off)
            groups.back().push_back({"Ctrl-Q", "back to the list"});
    }
    return groups;
}

void draw_help(Chrome& chrome, Size screen) {
    constexpr int key_columns = 14;
    constexpr int column_width = 38;
    const auto groups = help_groups();
    const std::size_t column_count = screen.columns >= 2 * column_width + 4 ? 2 : 1;
    std::vector<std::vector<HelpLine>> columns(column_count);
    for (const auto& group : groups) {
        auto& shortest = *std::min_element(columns.begin(), columns.end(), [](const auto& one, const auto& other) {
            return one.size() < other.size();
        });
        shortest.insert(shortest.end(), group.begin(), group.end());
    }
    const auto height = std::max(columns.front().size(), columns.back().size());
    const auto area =
        open_popup(chrome, screen, {static_cast<int>(column_count) * column_width, static_cast<int>(height)}, " Keys ");

    int left = area.origin.column;
    for (const auto& column : columns) {
        const int width = std::min(column_width, area.right() - left);
        for (int index = 0; index < std::min<int>(std::ssize(column), area.size.rows); ++index) {
            const auto& [keys, meaning] = column[index];
            const int row = area.origin.row + index;
            const int indent = meaning.empty() ? 0 : 1;
            chrome.write({left + indent, row}, width - indent, keys,
                         {.hue = indent ? Hue::cyan : Hue::plain, .bold = true});
            chrome.write({left + key_columns + 1, row}, width - key_columns - 1, meaning);
        }
        left += column_width;
    }
}

} // namespace

void draw_popup(Chrome& chrome, const Model& model, Size size) {
    if (const auto* picking = std::get_if<mode::Picking>(&model.mode))
        draw_picker(chrome, *picking, size);
    else if (model.in<mode::Help>())
        draw_help(chrome, size);
}

} // namespace muntin::ui
