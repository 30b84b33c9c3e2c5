#pragma once

#include "adapters/multiplexer.hpp"
#include "base/command.hpp"
#include "base/error.hpp"

// Rules that hold for every adapter. Not for use outside this folder.
namespace muntin::adapters {

// A server that is well answers in milliseconds, and a person should hear of one that is not within two seconds.
inline constexpr Duration answer_limit = std::chrono::milliseconds(1200);
inline constexpr Duration history_limit = std::chrono::seconds(20);

// run_command for a server's client program. When a server has only just missed a deadline, this fails at once,
// so that a series of calls costs one wait.
CommandResult call_server(const Server& server, const Command& command);

// The path of a client program. Throws if it is not on PATH.
std::string client_program(const std::string& name, const Environment& environment);

// The request with an absolute folder and program. Throws if either is missing, since no multiplexer would say so.
PaneRequest checked_request(PaneRequest request, const Environment& environment);

inline bool is_split(Placement placement) {
    return placement == Placement::right || placement == Placement::below;
}

// The extent that a split divides: columns or rows.
inline int split_extent(Size size, Placement placement) {
    return placement == Placement::right ? size.columns : size.rows;
}

// The least extent that leaves smallest_pane on both sides of the split.
int room_needed(const PaneRequest& request);
Error no_room(std::string_view target, const PaneRequest& request);

Error pane_gone(std::string_view target);

// Without ESC, text cannot end a bracketed paste.
std::string without_escapes(std::string_view text);

bool is_number(std::string_view text);

} // namespace muntin::adapters
