#pragma once

#include <string>
#include <string_view>

namespace muntin {

struct Size {
    int columns = 0;
    int rows = 0;

    bool operator==(const Size&) const = default;
};

// Counted from 0, at the top left.
struct Point {
    int column = 0;
    int row = 0;

    bool operator==(const Point&) const = default;
};

struct Rect {
    Point origin;
    Size size;

    int right() const { return origin.column + size.columns; }
    int bottom() const { return origin.row + size.rows; }
    bool empty() const { return size.columns <= 0 || size.rows <= 0; }
    bool contains(Point point) const {
        return point.column >= origin.column && point.column < right() && point.row >= origin.row &&
               point.row < bottom();
    }
    bool operator==(const Rect&) const = default;
};

// Above any real display, and low enough that a screen stays within tens of megabytes.
inline constexpr Size largest_screen{2000, 1000};

// The nearest size from 1x1 to largest_screen.
Size clamp_screen(Size size);

// Reads "120x40".
Size parse_size(std::string_view text);
std::string to_string(Size size);

} // namespace muntin
