#include "vt/control/colors.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace muntin::vt {
namespace {

constexpr int indexed_command = 4;
constexpr int foreground_command = 10;
constexpr int cursor_command = 12;
// Added to a command, it gives the one that undoes it.
constexpr int resetting = 100;

PaletteSlot slot_of(int command) {
    return static_cast<PaletteSlot>(static_cast<int>(PaletteSlot::foreground) + command - foreground_command);
}

} // namespace

void Colors::set_by_viewer(std::span<const PaletteEntry> entries) {
    for (const auto& [slot, color] : entries)
        m_viewer[slot] = color;
}

Rgb Colors::of_viewer(PaletteSlot slot) const {
    if (const auto found = m_viewer.find(slot); found != m_viewer.end())
        return found->second;
    return slot == PaletteSlot::cursor ? of_viewer(PaletteSlot::foreground) : default_color(slot);
}

bool Colors::dark() const {
    return is_dark(of_viewer(PaletteSlot::background));
}

std::string Colors::command(int number, std::string_view arguments, std::string_view terminator) {
    std::string answers;
    const auto set_or_report = [&](PaletteSlot slot, std::string_view value, const std::string& name) {
        if (value == "?") {
            const Rgb color = m_program.contains(slot) ? m_program[slot] : of_viewer(slot);
            answers += formatted("\033]{};{}{}", name, color_specification(color), terminator);
        } else if (const auto color = parse_color(value)) {
            m_program[slot] = *color;
        }
    };
    const auto fields = split(arguments, ';');
    if (number == indexed_command + resetting) {
        reset_indexed(arguments);
    } else if (number > resetting) {
        m_program.erase(slot_of(number - resetting));
    } else if (number == indexed_command) {
        for (std::size_t field = 0; field + 1 < fields.size(); field += 2)
            if (const auto index = parse_number<std::uint8_t>(fields[field]))
                set_or_report(PaletteSlot{*index}, fields[field + 1], formatted("{};{}", number, *index));
    } else {
        // Each further field belongs to the next command.
        for (auto field = fields.begin(); field != fields.end() && number <= cursor_command; ++field, ++number)
            set_or_report(slot_of(number), *field, std::to_string(number));
    }
    return answers;
}

void Colors::reset_indexed(std::string_view indexes) {
    if (indexes.empty())
        m_program.erase(m_program.begin(), m_program.lower_bound(PaletteSlot::foreground));
    for (const auto field : split(indexes, ';'))
        if (const auto index = parse_number<std::uint8_t>(field))
            m_program.erase(PaletteSlot{*index});
}

} // namespace muntin::vt
