#include "agents/rule.hpp"

namespace muntin::agents {

std::optional<Group> parse_group(std::string_view name) {
    static const auto names = split(
        "draft placeholder subject detail cropped inactive command edit read fetch mcp item guarded panel selected "
        "number box label field typed label_more about typing page pages tabs review",
        ' ');
    return named<Group>(names, name);
}

} // namespace muntin::agents
