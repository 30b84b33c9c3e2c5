#include "agents/dialog.hpp"

namespace muntin::agents {

const std::vector<std::string_view>& dialog_kind_names() {
    static const auto names = split("permission question plan trust survey diff editor login other", ' ');
    return names;
}

const std::vector<std::string_view>& tool_class_names() {
    static const auto names = split("other command edit read fetch", ' ');
    return names;
}

std::string_view to_string(DialogKind kind) {
    return dialog_kind_names()[static_cast<std::size_t>(kind)];
}

std::string_view to_string(ToolClass tool) {
    return tool_class_names()[static_cast<std::size_t>(tool)];
}

std::string squeezed(std::string_view text) {
    std::string rest(text);
    std::erase_if(rest, [](char byte) { return byte == ' ' || byte == '\n' || byte == '\t'; });
    return rest;
}

} // namespace muntin::agents
