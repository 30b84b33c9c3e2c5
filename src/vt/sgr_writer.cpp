#include "vt/sgr_writer.hpp"

#include <array>
#include <charconv>

namespace muntin::vt {
namespace {

struct AttributeCodes {
    Attribute attribute;
    int on;
    int off;
};

constexpr int normal_intensity = 22;
constexpr std::array<AttributeCodes, 8> attribute_codes{{
    {Attribute::bold, 1, normal_intensity},
    {Attribute::dim, 2, normal_intensity},
    {Attribute::italic, 3, 23},
    {Attribute::blink, 5, 25},
    {Attribute::inverse, 7, 27},
    {Attribute::hidden, 8, 28},
    {Attribute::strike, 9, 29},
    {Attribute::overline, 53, 55},
}};

// The parameters that turn one style into another without a reset, each followed by its separator.
class Changes {
public:
    Changes(const Style& from, const Style& to) {
        if (from.attributes != to.attributes)
            add_attributes(from, to);
        if (from.underline != to.underline)
            add_underline(to.underline);
        if (from.foreground != to.foreground)
            add_color(to.foreground, 30, ';');
        if (from.background != to.background)
            add_color(to.background, 40, ';');
        // With colons, a terminal that lacks underline colours skips the whole group.
        if (from.underline_color != to.underline_color)
            add_color(to.underline_color, 50, ':');
    }

    std::string_view text() const { return {m_text.data(), m_length}; }

private:
    void add(int number, char separator = ';') {
        m_length = std::to_chars(&m_text[m_length], &m_text.back(), number).ptr - m_text.data();
        m_text[m_length++] = separator;
    }

    void add_attributes(Style from, const Style& to) {
        for (const auto& [attribute, on, off] : attribute_codes) {
            if (!from.has(attribute) || to.has(attribute))
                continue;
            add(off);
            if (off == normal_intensity) {
                from.set(Attribute::bold, false);
                from.set(Attribute::dim, false);
            }
        }
        for (const auto& [attribute, on, off] : attribute_codes)
            if (to.has(attribute) && !from.has(attribute))
                add(on);
    }

    void add_underline(Underline underline) {
        if (underline > Underline::single) {
            add(4, ':');
            add(static_cast<int>(underline));
        } else {
            add(underline == Underline::single ? 4 : 24);
        }
    }

    void add_color(Color color, int base, char separator) {
        const bool indexed = color.kind() == Color::Kind::indexed;
        if (color.kind() == Color::Kind::standard)
            return add(base + 9);
        if (indexed && color.index() < 16 && separator == ';')
            return add(base + color.index() % 8 + color.index() / 8 * 60);
        add(base + 8, separator);
        add(indexed ? 5 : 2, separator);
        if (indexed)
            return add(color.index());
        if (separator == ':')
            m_text[m_length++] = ':';
        add(color.rgb().red, separator);
        add(color.rgb().green, separator);
        add(color.rgb().blue);
    }

    // Eight attributes, an underline and three colours take at most 80.
    std::array<char, 96> m_text;
    std::size_t m_length = 0;
};

bool removes_something(const Style& from, const Style& to) {
    const auto removed = [](auto before, auto after) { return before != after && after == decltype(after){}; };
    return (from.attributes & ~to.attributes) || removed(from.underline, to.underline) ||
           removed(from.foreground, to.foreground) || removed(from.background, to.background) ||
           removed(from.underline_color, to.underline_color);
}

} // namespace

void append_sgr(const Style& from, const Style& to, std::string& bytes) {
    if (from == to)
        return;
    bytes += "\033[";
    const Changes changes(from, to);
    const auto start = bytes.size();
    bytes += changes.text();
    if (removes_something(from, to)) {
        const Changes after_reset({}, to);
        if (after_reset.text().size() + 2 <= changes.text().size())
            bytes.replace(start, std::string::npos, "0;") += after_reset.text();
    }
    bytes.back() = 'm';
}

} // namespace muntin::vt
