#include "vt/key_names.hpp"

#include "base/text.hpp"
#include "vt/key_spellings.hpp"
#include "vt/unicode/utf8.hpp"

#include <algorithm>

namespace muntin::vt {
namespace {

struct Name {
    std::string_view text;
    char32_t code = 0;
    Modifiers modifiers = 0;
};

// The first name for each is the one that we write. The others are tmux's, or common.
constexpr auto key_names = std::to_array<Name>({
    {"Enter", key::enter},
    {"Escape", key::escape},
    {"Tab", key::tab},
    {"Space", key::space},
    {"Backspace", key::backspace},
    {"Insert", key::insert},
    {"Delete", key::del},
    {"Left", key::left},
    {"Right", key::right},
    {"Up", key::up},
    {"Down", key::down},
    {"PageUp", key::page_up},
    {"PageDown", key::page_down},
    {"Home", key::home},
    {"End", key::end},
    {"Begin", key::begin},
    {"Return", key::enter},
    {"Esc", key::escape},
    {"BSpace", key::backspace},
    {"IC", key::insert},
    {"DC", key::del},
    {"Del", key::del},
    {"PgUp", key::page_up},
    {"PPage", key::page_up},
    {"PgDn", key::page_down},
    {"NPage", key::page_down},
    {"BTab", key::tab, modifier::shift},
});

constexpr auto modifier_names = std::to_array<Name>({
    {"Ctrl", 0, modifier::control},
    {"Alt", 0, modifier::alt},
    {"Super", 0, modifier::super},
    {"Shift", 0, modifier::shift},
    {"C", 0, modifier::control},
    {"M", 0, modifier::alt},
    {"S", 0, modifier::shift},
});

template <std::size_t count>
const Name* find_name(const std::array<Name, count>& names, std::string_view text) {
    const auto folded = [](unsigned char byte) { return lower_case(byte); };
    for (const Name& name : names)
        if (std::ranges::equal(name.text, text, {}, folded, folded))
            return &name;
    return nullptr;
}

} // namespace

std::optional<KeyEvent> parse_key(std::string_view name) {
    Modifiers modifiers = 0;
    for (std::size_t end = 0; (end = name.find_first_of("-+", 1)) != std::string_view::npos;) {
        const Name* prefix = find_name(modifier_names, name.substr(0, end));
        if (!prefix)
            return std::nullopt;
        modifiers |= prefix->modifiers;
        name.remove_prefix(end + 1);
    }
    if (const Name* known = find_name(key_names, name))
        return canonical_key(known->code, known->modifiers | modifiers);
    if (name.size() > 1 && (name.front() == 'F' || name.front() == 'f')) {
        const auto number = parse_number<std::uint8_t>(name.substr(1)).value_or(0);
        const KeyEvent key{key::f1 + number - 1, modifiers};
        return number > 0 && key.code <= key_f35 ? std::optional(key) : std::nullopt;
    }
    const auto keys = keys_for_text(name);
    if (keys.size() != 1 || valid_utf8(name) != name)
        return std::nullopt;
    return canonical_key(keys[0].code, keys[0].modifiers | modifiers);
}

std::string key_name(KeyEvent key) {
    std::string name;
    Modifiers unnamed = key.modifiers;
    for (const Name& prefix : modifier_names) {
        if (unnamed & prefix.modifiers)
            name.append(prefix.text).push_back('-');
        unnamed &= ~prefix.modifiers;
    }
    if (const auto* known = std::ranges::find(key_names, key.code, &Name::code); known != key_names.end())
        name += known->text;
    else if (key.code >= key::f1)
        name += 'F' + std::to_string(key.code - key::f1 + 1);
    else if ((key.modifiers & modifier::control) && key.code >= 'a' && key.code <= 'z')
        append_key_text(shifted(key.code), name);
    else
        append_key_text(key.code, name);
    return name;
}

std::vector<KeyEvent> keys_for_text(std::string_view text) {
    std::vector<KeyEvent> keys;
    while (!text.empty()) {
        const Decoded decoded = decode_utf8(text);
        keys.push_back(key_for_character(decoded.code_point));
        text.remove_prefix(decoded.bytes);
    }
    return keys;
}

} // namespace muntin::vt
