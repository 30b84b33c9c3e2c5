#include "approval/word.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace muntin::approval {
namespace {

std::string spelled(const Word& word) {
    if (!word.literal())
        return word.source;
    if (!word.text.empty() && word.text.find_first_of(" \t\n'\"\\$`;&|<>()") == std::string::npos)
        return word.text;
    const auto pieces = split(word.text, '\'');
    return "'" + join({pieces.begin(), pieces.end()}, "'\\''") + "'";
}

} // namespace

std::string spelled(Words words) {
    std::vector<std::string> all;
    for (const auto& word : words)
        all.push_back(spelled(word));
    return join(all, " ");
}

std::string program_name(const Word& word) {
    std::string name = word.text.substr(word.text.rfind('/') + 1);
    std::ranges::transform(name, name.begin(), [](unsigned char byte) { return std::tolower(byte); });
    return name;
}

std::size_t name_length(std::string_view text) {
    return std::ranges::find_if(text, [](unsigned char byte) { return !std::isalnum(byte) && byte != '_'; }) -
           text.begin();
}

std::string_view assigned_name(std::string_view text) {
    const auto length = name_length(text);
    const auto rest = text.substr(length);
    return rest.starts_with('=') || rest.starts_with("+=") ? text.substr(0, length) : "";
}

bool is_among(std::string_view name, std::string_view names) {
    if (name.empty() || contains(name, " "))
        return false;
    for (auto at = names.find(name); at != std::string_view::npos; at = names.find(name, at + 1)) {
        const auto end = at + name.size();
        if ((at == 0 || names[at - 1] == ' ') && (end == names.size() || names[end] == ' '))
            return true;
    }
    return false;
}

} // namespace muntin::approval
