#include "vt/control/sgr_reader.hpp"

namespace muntin::vt {
namespace {

// Reads what follows a 38, 48 or 58 at `index`, up to `end`. Returns the index after it.
int read_color(const Sequence& sequence, int index, int end, Color& color) {
    const bool colons = end > index + 1;
    if (!colons)
        end = sequence.count;
    const auto& values = sequence.values;
    const int kind = sequence[index + 1];
    if (kind == 5 && index + 2 < end) {
        if (values[index + 2] < 256)
            color = Color::indexed(values[index + 2]);
        return colons ? end : index + 3;
    }
    if (kind == 2 && index + 4 < end) {
        // The colon form may name a colour space first.
        const int red = colons && index + 5 < end ? index + 3 : index + 2;
        if ((values[red] | values[red + 1] | values[red + 2]) < 256)
            color = Color::rgb({static_cast<std::uint8_t>(values[red]), static_cast<std::uint8_t>(values[red + 1]),
                                static_cast<std::uint8_t>(values[red + 2])});
        return colons ? end : index + 5;
    }
    return end;
}

void apply_named_color(int code, Style& style) {
    const int tens = code / 10;
    if (code % 10 < 8 && (tens == 3 || tens == 4 || tens == 9 || tens == 10))
        (tens % 3 == 0 ? style.foreground : style.background) = Color::indexed(code % 10 + (tens >= 9 ? 8 : 0));
}

} // namespace

void apply_sgr(const Sequence& sequence, Style& style, int first) {
    for (int index = first, end = 0; index < sequence.count; index = end) {
        for (end = index + 1; sequence.follows_colon(end);)
            ++end;
        switch (const int code = sequence.values[index]) {
        case 0: style = {}; break;
        case 1: style.set(Attribute::bold); break;
        case 2: style.set(Attribute::dim); break;
        case 3:
        case 23: style.set(Attribute::italic, code == 3); break;
        case 4:
            if (const int kind = end > index + 1 ? sequence[index + 1] : 1; kind <= static_cast<int>(Underline::dashed))
                style.underline = static_cast<Underline>(kind);
            break;
        case 5:
        case 6:
        case 25: style.set(Attribute::blink, code != 25); break;
        case 7:
        case 27: style.set(Attribute::inverse, code == 7); break;
        case 8:
        case 28: style.set(Attribute::hidden, code == 8); break;
        case 9:
        case 29: style.set(Attribute::strike, code == 9); break;
        case 21: style.underline = Underline::twice; break;
        case 22:
            style.set(Attribute::bold, false);
            style.set(Attribute::dim, false);
            break;
        case 24: style.underline = Underline::none; break;
        case 38: end = read_color(sequence, index, end, style.foreground); break;
        case 39: style.foreground = {}; break;
        case 48: end = read_color(sequence, index, end, style.background); break;
        case 49: style.background = {}; break;
        case 53:
        case 55: style.set(Attribute::overline, code == 53); break;
        case 58: end = read_color(sequence, index, end, style.underline_color); break;
        case 59: style.underline_color = {}; break;
        default: apply_named_color(code, style);
        }
    }
}

} // namespace muntin::vt
