#pragma once

#include "vt/notice.hpp"
#include "vt/palette.hpp"
#include "vt/screen_image.hpp"

#include <bitset>
#include <memory>
#include <span>

namespace muntin::vt {

struct TerminalOptions {
    std::size_t history_lines = 10000;
    // DECRQCRA lets a program read the screen back.
    bool report_checksums = false;
};

using RowSet = std::bitset<largest_screen.rows>;

// Counts the rows that have ever entered history, so that it names a place there. A resize makes marks meaningless.
enum class HistoryMark : std::uint64_t {};

// Turns a program's output into a screen. It does no I/O and keeps no time.
class Terminal {
public:
    explicit Terminal(Size size, TerminalOptions options = {});
    Terminal(Terminal&&) noexcept;
    Terminal& operator=(Terminal&&) noexcept;
    ~Terminal();

    void feed(std::string_view output);
    // Like feed, but stops just after the end of a synchronized update, where the screen is whole.
    // Returns how many bytes it took.
    std::size_t feed_frame(std::string_view output);

    // The program is half-way through drawing a frame (mode 2026).
    bool synchronizing() const;
    // For a program that never finishes its frame.
    void end_synchronizing();

    void resize(Size size);
    // The colours of the terminal that the user is looking at, for answering queries.
    void set_palette(std::span<const PaletteEntry> entries);

    Size size() const;
    Cursor cursor() const;
    InputModes input_modes() const;
    bool on_alternate_screen() const;
    const std::string& title() const;

    // Overwrites `line`, reusing its storage.
    void read_row(int row, Line& line) const;
    ScreenImage image() const;
    // The rows that may have changed since the last call.
    RowSet take_damage();

    // The mark that the next row to enter history will have.
    HistoryMark history_end() const;
    // The newest `limit` rows from `since` on that are still kept, oldest first, wrapped at the present width.
    // Rows that would take it past `most_bytes` of memory are never unpacked.
    std::vector<Line> history(HistoryMark since = {}, std::size_t limit = SIZE_MAX,
                              std::size_t most_bytes = SIZE_MAX) const;
    // How many times the program has erased the history.
    std::uint64_t history_erasures() const;
    // History takes less memory once compressed, and reads the same. That takes time, so the owner says when.
    bool history_is_compressible() const;
    void compress_history(std::size_t bytes = SIZE_MAX);

    // Answers to the program's queries, to be written to it.
    std::string take_replies();
    std::vector<Notice> take_notices();

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace muntin::vt
