#include "vt/control/interpreter.hpp"

#include "base/format.hpp"
#include "vt/control/sgr_reader.hpp"
#include "vt/unicode/grapheme.hpp"

#include <utf8proc.h>

namespace muntin::vt {
namespace {

constexpr int corner_parameters = 4;

Area area_at(const Sequence& sequence, int first) {
    return {sequence.value_or(first, 1) - 1, sequence.value_or(first + 1, 1) - 1,
            sequence.value_or(first + 2, Sequence::largest_value),
            sequence.value_or(first + 3, Sequence::largest_value)};
}

// Empty, unless the code point is a narrow character.
std::string filler(int code_point) {
    const Traits traits = Traits::of(code_point);
    if (traits.width() != 1 || traits.joining() > Joining::pictograph)
        return {};
    std::array<utf8proc_uint8_t, 4> bytes{};
    return {bytes.data(), bytes.data() + utf8proc_encode_char(code_point, bytes.data())};
}

// DECRARA: turns over each attribute that the sequence names, or all four of a VT420's for 0.
void reverse_attributes(const Sequence& sequence, Style& style) {
    for (int index = corner_parameters; index < std::max(sequence.count, corner_parameters + 1); ++index) {
        const auto names = [&](int code) { return sequence[index] == code || sequence[index] == 0; };
        for (const auto& [code, attribute] :
             {std::pair{1, Attribute::bold}, {5, Attribute::blink}, {7, Attribute::inverse}})
            style.set(attribute, style.has(attribute) != names(code));
        if (names(4))
            style.underline = style.underline == Underline::none ? Underline::single : Underline::none;
    }
}

} // namespace

void Interpreter::edit_area(const Sequence& sequence) {
    const Area area = area_at(sequence, 0);
    switch (sequence.name) {
    case function("$r"):
        return m_screen.restyle_area(area, m_state.rectangular_restyling,
                                     [&](Style& style) { apply_sgr(sequence, style, corner_parameters); });
    case function("$t"):
        return m_screen.restyle_area(area, m_state.rectangular_restyling,
                                     [&](Style& style) { reverse_attributes(sequence, style); });
    case function("$v"): return m_screen.copy_area(area, {sequence.value_or(6, 1) - 1, sequence.value_or(5, 1) - 1});
    case function("$x"):
        if (const auto character = filler(sequence[0]); !character.empty())
            m_screen.fill_area(area_at(sequence, 1), character);
        return;
    default: return m_screen.erase_area(area, sequence.name == function("$z") ? Erasing::plain : Erasing::selective);
    }
}

void Interpreter::report_checksum(const Sequence& sequence) {
    if (m_report_checksums)
        m_outbox.reply(formatted("\033P{}!~{:04X}\033\\", sequence[0], m_screen.checksum(area_at(sequence, 2))));
}

} // namespace muntin::vt
