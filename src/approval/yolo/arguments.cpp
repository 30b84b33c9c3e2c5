#include "approval/yolo/arguments.hpp"

#include "approval/word.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::approval {
namespace {

bool names_option(std::string_view given, std::string_view names) {
    constexpr std::size_t shortest = 4;
    return is_among(given, names) || (given.starts_with("--") && given.size() >= shortest && contains(names, given));
}

} // namespace

bool is_known(std::string_view text) {
    return !contains(text, mark::unknown);
}

std::string shown(std::string_view text) {
    std::string readable;
    for (const char byte : text) {
        if (byte == mark::beneath[0])
            readable += "**/";
        else if (byte >= mark::unknown[0] && byte <= mark::own_process[0])
            readable += "...";
        else
            readable += byte;
    }
    return quoted_text(readable);
}

Arguments tail(const Arguments& arguments, std::size_t from) {
    return {arguments.begin() + static_cast<std::ptrdiff_t>(std::min(from, arguments.size())), arguments.end()};
}

std::string as_list(const Arguments& elements) {
    return elements.empty() ? "" : mark::element + join(elements, mark::element);
}

Arguments fields_of(std::string_view text) {
    Arguments fields;
    constexpr std::string_view blanks = " \t\r\n";
    for (auto at = text.find_first_not_of(blanks); at != std::string_view::npos;
         at = text.find_first_not_of(blanks, at + fields.back().size()))
        fields.emplace_back(text.substr(at, text.find_first_of(blanks, at) - at));
    return fields;
}

Options::Options(const Arguments& arguments, std::string_view valued, Until until) : m_count(arguments.size()) {
    bool ended = false;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        const auto& word = arguments[at];
        if (ended || word.size() < 2 || !word.starts_with('-')) {
            m_operands.push_back(word);
            m_positions.push_back(at);
            ended |= until == Until::first_operand;
        } else if (word == "--") {
            ended = true;
        } else if (read_option(word, valued) && at + 1 < arguments.size()) {
            m_options.back().second = arguments[++at];
        }
    }
}

bool Options::read_option(const std::string& word, std::string_view valued) {
    const auto equals = word.find('=');
    const auto name = word.substr(0, equals);
    const bool has_value = equals != std::string::npos;
    if (word.starts_with("--") || is_among(name, valued) || (has_value && !is_among(word.substr(0, 2), valued))) {
        m_options.emplace_back(name, has_value ? word.substr(equals + 1) : "");
        if (word.starts_with("--") || is_among(name, valued))
            return !has_value && is_among(name, valued);
    }
    for (std::size_t at = 1; at < name.size(); ++at) {
        const std::string letter{'-', word[at]};
        const bool takes_value = is_among(letter, valued);
        m_options.emplace_back(letter, takes_value ? word.substr(at + 1) : "");
        if (takes_value)
            return at + 1 == word.size();
    }
    return false;
}

bool Options::has(std::string_view names) const {
    return std::ranges::any_of(m_options, [&](const auto& option) { return names_option(option.first, names); });
}

bool Options::has_only(std::string_view names) const {
    return std::ranges::all_of(m_options, [&](const auto& option) { return is_among(option.first, names); });
}

Arguments Options::values(std::string_view names) const {
    Arguments values;
    for (const auto& [name, value] : m_options) {
        if (is_among(name, names))
            values.push_back(value);
    }
    return values;
}

} // namespace muntin::approval
