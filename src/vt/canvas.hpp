#pragma once

#include "base/geometry.hpp"
#include "vt/line.hpp"

namespace muntin::vt {

// What the user's terminal should show. It keeps its contents between frames and knows which rows were touched,
// so a frame costs only what was redrawn.
class Canvas {
public:
    explicit Canvas(Size size);

    Size size() const;

    // Fills `columns` cells from `origin` with `line`, leaving out its first `skipped` columns. Cells past the end of
    // the line, and the halves of wide characters that an edge cuts, become blank. Clipped to the canvas.
    void draw(Point origin, int columns, const Line& line, int skipped = 0);
};

} // namespace muntin::vt
