#pragma once

#include "client/context.hpp"
#include "protocol/session_info.hpp"

namespace muntin::ui {

enum class Terminal {
    // The terminal is the user's own, and they will go back to it.
    borrowed,
    // The terminal is a pane that was opened for this, and closes afterwards.
    own_pane,
};

// Shows a hosted session in the whole terminal until the user leaves or the program ends, and returns which it was
// as a phrase. `find_session` runs once the terminal is known to be usable, and gets its size.
std::string attach(client::Context& context, Terminal terminal,
                   const std::function<protocol::SessionInfo(Size)>& find_session);

} // namespace muntin::ui
