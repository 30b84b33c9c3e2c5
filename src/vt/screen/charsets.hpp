#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace muntin::vt {

// G0 to G3, and which of them ASCII bytes are read in.
class Charsets {
public:
    // `name` is the final byte of the designation. Sets other than DEC line drawing and British read as ASCII.
    void designate(int slot, char name);
    void shift(int slot);
    void shift_once(int slot);

    bool translates() const { return m_translates; }
    // Takes the next character, and returns what it stands for.
    std::string_view translate(std::string_view character);

private:
    void refresh();

    std::array<char, 4> m_names{};
    std::uint8_t m_slot = 0;
    std::uint8_t m_single_shift = 0;
    bool m_translates = false;
};

} // namespace muntin::vt
