#include "vt/history/rewrap.hpp"

#include "vt/line_text.hpp"
#include "vt/screen/row_text.hpp"
#include "vt/unicode/utf8.hpp"

namespace muntin::vt {
namespace {

// Of the first `count` characters of a run that starts `text`.
std::uint32_t bytes_of(const Run& run, int count, std::string_view text) {
    if (count == run.count)
        return run.bytes;
    std::uint32_t bytes = 0;
    while (count-- > 0)
        bytes += sequence_length(text[bytes]);
    return bytes;
}

// A row that no longer wraps leaves out its last unstyled blanks.
void end_line(Line& line) {
    line.wraps = false;
    while (line.text.ends_with(' ') && line.runs.back().style == Style{} && !line.runs.back().link) {
        line.text.pop_back();
        --line.runs.back().bytes;
        if (--line.runs.back().count == 0)
            line.runs.pop_back();
    }
}

} // namespace

std::vector<Line> rewrap(std::span<const Line> rows, int columns) {
    std::vector<Line> wrapped(1);
    int room = columns;
    for (const Line& row : rows) {
        std::string_view text = row.text;
        for (Run run : row.runs) {
            while (run.count > 0) {
                if (room < run.width && room < columns) {
                    wrapped.back().wraps = true;
                    wrapped.emplace_back();
                    room = columns;
                }
                Run part = run;
                part.count = std::clamp<int>(room / run.width, 1, run.count);
                part.bytes = bytes_of(run, part.count, text);
                part.link = run.link ? link_number(wrapped.back(), row.links[run.link - 1]) : 0;
                append_run(wrapped.back(), part, text.substr(0, part.bytes));
                text.remove_prefix(part.bytes);
                room -= part.columns();
                run.count -= part.count;
                run.bytes -= part.bytes;
            }
        }
    }
    wrapped.back().wraps = rows.back().wraps;
    if (!rows.back().wraps) {
        while (wrapped.size() > 1 && wrapped.back().text.find_first_not_of(' ') == std::string::npos)
            wrapped.pop_back();
        end_line(wrapped.back());
    }
    return wrapped;
}

} // namespace muntin::vt
