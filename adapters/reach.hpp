#pragma once

#include "adapters/detection.hpp"

namespace muntin::adapters {

// Whichever program each of them was reached by.
inline bool same_run(const Server& one, const Server& other) {
    return one.kind == other.kind && one.socket == other.socket && one.identity == other.identity;
}

// The servers whose panes a person at this terminal would call theirs: the one that holds it, and unless `only_kind`
// is given, each other kind's that answers without a fuss.
std::vector<Server> servers_in_reach(const std::optional<PaneAddress>& here, std::string_view only_kind,
                                     const Environment& environment);

} // namespace muntin::adapters
