#pragma once

#include "agents/permission.hpp"

namespace muntin::agents::gemini {

// Names the file of a user's or an administrator's policy that says "ask_user" for this request.
std::optional<std::string> users_ask_rule(const Permission& permission);

} // namespace muntin::agents::gemini
