#include "vt/key_spellings.hpp"

#include <utf8proc.h>

namespace muntin::vt {

char32_t shifted(char32_t code) {
    constexpr std::u32string_view plain = U"`1234567890-=[]\\;',./";
    constexpr std::u32string_view raised = U"~!@#$%^&*()_+{}|:\"<>?";
    if (const auto position = plain.find(code); position != std::u32string_view::npos)
        return raised[position];
    return utf8proc_toupper(static_cast<utf8proc_int32_t>(code));
}

char32_t lower_case(char32_t code) {
    return utf8proc_tolower(static_cast<utf8proc_int32_t>(code));
}

void append_key_text(char32_t code, std::string& bytes) {
    std::array<utf8proc_uint8_t, 4> encoded{};
    const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), encoded.data());
    bytes.append(encoded.begin(), encoded.begin() + length);
}

KeyEvent canonical_key(char32_t code, Modifiers modifiers) {
    if (!types_text(code) || modifiers == 0)
        return {code, modifiers};
    if (modifiers == modifier::shift)
        return {shifted(code)};
    // With control a capital may come from Caps Lock or from habit, and either way means Ctrl-Q.
    const char32_t lower = lower_case(code);
    if (lower != code && !(modifiers & modifier::control))
        modifiers |= modifier::shift;
    return {lower, modifiers};
}

KeyEvent key_for_character(char32_t character) {
    if (character >= key::space || character == key::tab || character == key::enter || character == key::escape)
        return {character};
    return {character == 0 ? key::space : lower_case(character + U'@'), modifier::control};
}

} // namespace muntin::vt
