#include "ui/dashboard/chrome.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <clocale>
#include <cstdio>
#include <cwchar>
#include <utility>

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>

namespace muntin::ui {
namespace {

#ifdef __APPLE__
constexpr const char* utf8_locale = "UTF-8";
#else
constexpr const char* utf8_locale = "C.UTF-8";
#endif

std::wstring widened(std::string_view text) {
    const auto safe = printable(text);
    std::wstring wide(safe.size(), 0);
    wide.resize(std::min(wide.size(), std::mbstowcs(wide.data(), safe.c_str(), wide.size())));
    std::replace_if(
        wide.begin(), wide.end(), [](wchar_t character) { return ::wcwidth(character) < 0; }, L'\uFFFD');
    return wide;
}

// A colour pair's number is its Role.
Look look_of(attr_t attributes, short pair) {
    return {static_cast<Role>(pair), (attributes & A_BOLD) != 0, (attributes & A_DIM) != 0,
            (attributes & A_REVERSE) != 0};
}

// Keeps ncurses' own idea of each width, so that what it lined up stays lined up. Returns that width.
int append_cell(vt::Line& line, const cchar_t& cell, const Colors& colors) {
    std::array<wchar_t, CCHARW_MAX + 1> characters{};
    attr_t attributes = 0;
    short pair = 0;
    ::getcchar(&cell, characters.data(), &attributes, &pair, nullptr);
    std::array<char, (CCHARW_MAX + 1) * MB_LEN_MAX> bytes{static_cast<char>(characters[0])};
    const bool single = characters[1] == 0;
    const bool ascii = single && characters[0] < 0x80;
    const auto size = ascii ? 1 : std::wcstombs(bytes.data(), characters.data(), bytes.size());
    const vt::Run run{colors.style_of(look_of(attributes, pair)), static_cast<std::uint32_t>(size), 1,
                      static_cast<std::uint8_t>(ascii ? 1 : std::clamp(::wcwidth(characters[0]), 1, 2))};
    line.text.append(bytes.data(), size);

    // A run of several characters may hold no cluster; ASCII alone is nearly all of the screen.
    auto* last = line.runs.empty() ? nullptr : &line.runs.back();
    if (ascii && last && last->bytes == last->count && last->style == run.style) {
        ++last->bytes;
        ++last->count;
    } else {
        line.runs.push_back(run);
    }
    return run.width;
}

} // namespace

struct Chrome::Curses {
    void set(Look look) const {
        const attr_t attributes = (look.bold ? A_BOLD : 0) | (look.dim ? A_DIM : 0) | (look.inverse ? A_REVERSE : 0);
        ::wattr_set(window.get(), attributes, static_cast<short>(look.role), nullptr);
    }

    void put(Point at, std::wstring_view text) const {
        ::mvwaddnwstr(window.get(), at.row - area.origin.row, at.column - area.origin.column, text.data(),
                      static_cast<int>(text.size()));
    }

    void open(Rect next) {
        close();
        area = next;
        window.reset(::newwin(area.size.rows, area.size.columns, area.origin.row, area.origin.column));
    }

    void close() {
        if (window)
            ::wnoutrefresh(window.get());
        window.reset();
    }

    std::unique_ptr<FILE, int (*)(FILE*)> null_device{std::fopen("/dev/null", "r+e"), std::fclose};
    std::unique_ptr<SCREEN, void (*)(SCREEN*)> screen{nullptr, ::delscreen};
    std::unique_ptr<WINDOW, int (*)(WINDOW*)> window{nullptr, ::delwin};
    Rect area;
};

Chrome::Chrome() : m_curses(std::make_unique<Curses>()) {
    // Whatever the user's locale and terminal are, the painter translates from these.
    std::setlocale(LC_CTYPE, utf8_locale);
    m_curses->screen.reset(::newterm("xterm-256color", m_curses->null_device.get(), m_curses->null_device.get()));
    if (!m_curses->screen)
        throw Error("terminfo has no entry for xterm-256color; install ncurses-base");
    ::start_color();
}

Chrome::~Chrome() = default;

void Chrome::begin(Size size) {
    if (std::exchange(m_size, size) != size)
        ::resize_term(size.rows, size.columns);
    m_overlays.clear();
    m_buttons.clear();
    m_curses->open({{}, size});
}

void Chrome::open_window(Rect area) {
    m_overlays.push_back(area);
    std::erase_if(m_buttons, [&](const Button& button) { return area.contains(button.area.origin); });
    m_curses->open(area);
}

int Chrome::write(Point at, int columns, std::string_view text, Look look) {
    columns = std::min(columns, m_curses->area.right() - at.column);
    if (columns <= 0 || !m_curses->area.contains(at))
        return 0;
    auto wide = widened(text);
    int used = ::wcswidth(wide.data(), wide.size());
    if (used > columns) {
        for (; used >= columns; wide.pop_back())
            used -= ::wcwidth(wide.back());
        wide += L'…';
        ++used;
    }
    m_curses->set(look);
    m_curses->put(at, wide);
    return used;
}

void Chrome::fill(Rect area, wchar_t character, Look look) {
    const int columns = std::min(area.right(), m_curses->area.right()) - area.origin.column;
    m_curses->set(look);
    for (int row = area.origin.row; columns > 0 && row < area.bottom(); ++row)
        m_curses->put({area.origin.column, row}, std::wstring(columns, character));
}

void Chrome::box(Rect frame, Look look, bool heavy) {
    if (frame.size.columns < 2 || frame.size.rows < 2)
        return;
    const std::wstring_view parts = heavy ? L"━┃┏┓┗┛" : L"─│┌┐└┘";
    const auto [left, top] = frame.origin;
    const int right = frame.right() - 1;
    const int bottom = frame.bottom() - 1;
    for (const int row : {top, bottom})
        fill({{left, row}, {frame.size.columns, 1}}, parts[0], look);
    for (const int column : {left, right})
        fill({{column, top}, {1, frame.size.rows}}, parts[1], look);
    auto corner = parts.substr(2);
    for (const Point at : {Point{left, top}, {right, top}, {left, bottom}, {right, bottom}}) {
        m_curses->put(at, corner.substr(0, 1));
        corner.remove_prefix(1);
    }
}

int Chrome::width(std::string_view text) {
    const auto wide = widened(text);
    return ::wcswidth(wide.data(), wide.size());
}

std::vector<std::string> Chrome::wrapped(std::string_view text, int columns, Breaks breaks) {
    std::vector<std::string> pieces(1);
    int used = 0;
    for (const wchar_t character : widened(text)) {
        const int needed = ::wcwidth(character);
        if (used + needed > columns && used > 0) {
            auto& full = pieces.back();
            const auto word = full.rfind(' ') + 1;
            const bool moves = breaks == Breaks::between_words && character != L' ' && word > full.size() / 2;
            auto next = moves ? full.substr(word) : "";
            full.resize(full.size() - next.size());
            used = width(next);
            pieces.push_back(std::move(next));
            if (breaks == Breaks::between_words && character == L' ')
                continue;
        }
        used += needed;
        std::array<char, MB_LEN_MAX> bytes{};
        pieces.back().append(bytes.data(), std::wctomb(bytes.data(), character));
    }
    return pieces;
}

const std::vector<vt::Line>& Chrome::finish(const Colors& colors) {
    m_curses->close();
    m_lines.resize(m_size.rows);
    std::vector<cchar_t> cells(m_size.columns + 1);
    for (int row = 0; row < m_size.rows; ++row) {
        auto& line = m_lines[row];
        line.text.clear();
        line.runs.clear();
        ::mvwin_wchnstr(newscr, row, 0, cells.data(), m_size.columns);
        for (int column = 0, index = 0; column < m_size.columns; ++index)
            column += append_cell(line, cells[index], colors);
    }
    return m_lines;
}

} // namespace muntin::ui
