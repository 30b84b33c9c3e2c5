#pragma once

#include <array>
#include <string_view>

namespace muntin::ui {

// What the pane shows of a session.
enum class Tab { screen, transcript, diff, files };

inline constexpr auto tab_names = std::to_array<std::string_view>({"screen", "transcript", "diff", "agent files"});

} // namespace muntin::ui
