#pragma once

#include "vt/brush.hpp"
#include "vt/canvas.hpp"

#include <span>

namespace muntin::vt {

// Remembers what is on the user's terminal, and writes the bytes that change it.
// Each call leaves the pen reset, no link open and autowrap on, so other output may come between calls.
class Painter {
public:
    explicit Painter(Capabilities capabilities);

    // The terminal's screen, cursor or size changed behind our back: the next paint draws everything.
    void forget();

    // Appends the bytes that make the terminal show `canvas` and `cursor`; nothing, if it already does.
    void paint(Canvas& canvas, const Cursor& cursor, std::string& bytes);

    // The same, after first sending `departed`, oldest first, off the top into the terminal's own scrollback.
    void paint_after(std::span<const Line> departed, Canvas& canvas, const Cursor& cursor, std::string& bytes);

private:
    struct ShownRow {
        // Empty until we know what the row holds.
        std::vector<CanvasCell> cells;
        // The row above wraps into this one.
        bool continues = false;
    };

    void adopt(const Canvas& canvas);
    void send_off(std::span<const Line> departed);
    void wrap_below(int row, const CanvasRow& wanted, int columns);
    void scroll(int rows);
    // Each returns whether it wrote anything.
    bool paint_row(int row, const CanvasRow& wanted, ColumnSpan span);
    bool clear_if_unknown(int row);
    // Each returns the column after the last that it painted.
    int paint_blanks(Point start, const CanvasRow& wanted);
    int paint_character(Point start, const CanvasRow& wanted);
    void approach(Point target, const CanvasRow& wanted);

    Brush m_brush;
    Size m_size;
    std::vector<ShownRow> m_shown;
    // The canvas whose record of changes tells how it differs from m_shown. Only ever compared.
    const Canvas* m_followed = nullptr;
};

} // namespace muntin::vt
