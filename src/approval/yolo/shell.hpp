#pragma once

#include "approval/yolo/inspection.hpp"

namespace muntin::approval {

// Inspects shell text that a new shell would run in the call's folder, with its variables.
// Each concern starts with the simple command that it is about.
void inspect_shell_text(const Call& call, std::string_view text);
// The same for text that the call's program hands to a shell, so each concern is about that program.
void inspect_command_line(const Call& call, std::string_view text);

} // namespace muntin::approval
