#pragma once

#include "base/geometry.hpp"
#include "vt/canvas_row.hpp"

namespace muntin::vt {

// What the user's terminal should show. It keeps its contents between frames and knows which rows were touched,
// so a frame costs only what was redrawn.
class Canvas {
public:
    explicit Canvas(Size size);

    Size size() const { return m_size; }

    // Fills `columns` cells from `origin` with `line`, leaving out its first `skipped` columns. Cells past the end of
    // the line, and the halves of wide characters that an edge cuts, become blank. Clipped to the canvas.
    void draw(Point origin, int columns, const Line& line, int skipped = 0);

private:
    friend class Painter;

    Size m_size;
    std::vector<CanvasRow> m_rows;
    // The rows with changes that no painter has taken, each once.
    std::vector<int> m_changed;
    // No painter has seen it yet, so every row counts as changed.
    bool m_fresh = true;
};

} // namespace muntin::vt
