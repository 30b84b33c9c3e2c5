#pragma once

#include "runtime/panes.hpp"

namespace muntin::runtime {

// All that the runtime knows, in the order in which the parts depend on each other.
struct Runtime {
    explicit Runtime(const protocol::Home& place)
        : home(place), catalog(agents::Catalog::load(place.agent_rules_folder())), store(place.database()),
          sessions(place, store, catalog), panes(store, sessions) {
        sessions.restore();
        panes.restore();
    }

    protocol::Home home;
    agents::Catalog catalog;
    Store store;
    Sessions sessions;
    Panes panes;
    bool asked_to_stay = false;
    bool asked_to_stop = false;
};

} // namespace muntin::runtime
