#include "agents/rule.hpp"

#include <algorithm>

namespace muntin::agents {

std::optional<Group> parse_group(std::string_view name) {
    static const auto names =
        split("draft placeholder subject detail cropped inactive command edit read fetch panel selected "
              "number box label field typed label_more about typing multi page pages tabs review",
              ' ');
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Group>(found - names.begin()));
}

} // namespace muntin::agents
