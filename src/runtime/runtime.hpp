#pragma once

#include "runtime/gate/approvals.hpp"
#include "runtime/gate/prompts.hpp"
#include "runtime/panes.hpp"

namespace muntin::runtime {

// All that the runtime knows, in the order in which the parts depend on each other.
struct Runtime {
    explicit Runtime(protocol::Home place) : home(std::move(place)) {
        sessions.restore();
        panes.restore();
        prompts.restore();
    }

    protocol::Home home;
    agents::Catalog catalog = agents::Catalog::load(home.agent_rules_folder());
    Settings settings{home, catalog};
    Store store{home.database()};
    Journal journal{store.database()};
    Sessions sessions{home, store, catalog};
    Calls calls{settings};
    Supervisor supervisor{sessions, journal, calls};
    Panes panes{store, sessions, supervisor};
    Gate::Services gate{sessions, journal, supervisor};
    Approvals approvals{gate, store.database(), settings};
    Prompts prompts{gate, store.database()};

    bool asked_to_stay = false;
    bool asked_to_stop = false;
};

} // namespace muntin::runtime
