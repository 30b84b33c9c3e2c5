#pragma once

#include "vt/canvas_row.hpp"
#include "vt/capabilities.hpp"
#include "vt/modes.hpp"

#include <optional>

namespace muntin::vt {

// Tracks the terminal's cursor and pen, and spells each stroke of a frame in few bytes.
class Brush {
public:
    explicit Brush(Capabilities capabilities) : m_capabilities(capabilities) {}

    // Nothing is known about the terminal any more, but its width.
    void forget(int columns);

    // Strokes between these two are appended to `bytes`. An `atomic` frame is shown whole, and without the cursor.
    void begin_frame(std::string& bytes);
    void end_frame(const Cursor& cursor, bool atomic);

    // Nothing, after a stroke that terminals end in different places.
    std::optional<Point> position() const { return m_position; }
    void move_to(Point target);

    // Writing `cell` takes one byte.
    bool is_ready_for(const CanvasCell& cell) const;
    // Returns how many columns the terminal may have touched.
    int write(const CanvasCell& cell, const CanvasRow& row);
    void write_space(const Style& style);
    // Writes a blank of `width` that has no room in this row, so that the terminal wraps.
    void overflow(int width);

    bool can_erase_to(const CanvasCell& cell) const;
    void erase(int columns, const Style& style);
    // From the bottom row.
    void scroll(int rows);

private:
    void csi(int number, char final);
    void use_style(const Style& style);
    void use_link(std::uint32_t id, std::string_view target);
    void write_disputed(const CanvasCell& cell, std::string_view text);
    void advance(int columns);

    Capabilities m_capabilities;
    int m_columns = 0;
    std::string* m_bytes = nullptr;
    std::size_t m_frame_start = 0;
    std::optional<Point> m_position;
    // As asked for, and as the terminal has it.
    Style m_style;
    Style m_pen;
    std::uint32_t m_link = 0;
    // Unknown from forget() to the end of the next frame.
    std::optional<bool> m_cursor_visible;
    // The user's own shape is left alone until a program asks for another.
    std::optional<CursorShape> m_cursor_shape = CursorShape::standard;
};

} // namespace muntin::vt
