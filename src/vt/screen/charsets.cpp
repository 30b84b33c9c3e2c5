#include "vt/screen/charsets.hpp"

namespace muntin::vt {
namespace {

constexpr char line_drawing = '0';
constexpr char british = 'A';

// From '_' to '~'.
constexpr std::array<std::array<char, 4>, 32> line_drawing_text{{
    {" "}, {"◆"}, {"▒"}, {"␉"}, {"␌"}, {"␍"}, {"␊"}, {"°"}, {"±"}, {"␤"}, {"␋"}, {"┘"}, {"┐"}, {"┌"}, {"└"}, {"┼"},
    {"⎺"}, {"⎻"}, {"─"}, {"⎼"}, {"⎽"}, {"├"}, {"┤"}, {"┴"}, {"┬"}, {"│"}, {"≤"}, {"≥"}, {"π"}, {"≠"}, {"£"}, {"·"},
}};

} // namespace

void Charsets::designate(int slot, char name) {
    m_names[slot] = name;
    refresh();
}

void Charsets::shift(int slot) {
    m_slot = slot;
    refresh();
}

void Charsets::shift_once(int slot) {
    m_single_shift = slot;
    refresh();
}

void Charsets::refresh() {
    m_translates = m_single_shift || m_names[m_slot] == line_drawing || m_names[m_slot] == british;
}

std::string_view Charsets::translate(std::string_view character) {
    const char name = m_names[m_single_shift ? m_single_shift : m_slot];
    shift_once(0);
    if (name == line_drawing && character.front() >= '_' && character.front() <= '~')
        return line_drawing_text[character.front() - '_'].data();
    return name == british && character == "#" ? "£" : character;
}

} // namespace muntin::vt
