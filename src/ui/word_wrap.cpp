#include "ui/word_wrap.hpp"

#include "vt/line_text.hpp"

namespace muntin::ui {

std::vector<std::string_view> wrap_line(std::string_view line, int columns, Breaks breaks) {
    // Any character fits in two columns, so each row makes progress.
    columns = std::max(columns, 2);
    std::vector<std::string_view> rows;
    do {
        auto row = std::ssize(line) <= columns ? line : vt::fitting_prefix(line, columns);
        // A word that fills half of the row is cut, since moving it down would waste the room.
        const auto last_word = row.rfind(' ') + 1;
        if (breaks == Breaks::between_words && row.size() < line.size() && last_word > row.size() / 2)
            row = row.substr(0, last_word);
        rows.push_back(row);
        line.remove_prefix(row.size());
    } while (!line.empty());
    return rows;
}

} // namespace muntin::ui
