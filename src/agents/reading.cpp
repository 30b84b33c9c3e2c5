#include "agents/reading.hpp"

namespace muntin::agents {

const std::vector<std::string_view>& state_names() {
    static const auto names = split("unknown starting ready busy blocked error", ' ');
    return names;
}

std::string_view to_string(State state) {
    return state_names()[static_cast<std::size_t>(state)];
}

} // namespace muntin::agents
