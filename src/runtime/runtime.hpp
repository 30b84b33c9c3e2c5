#pragma once

#include "runtime/current_catalog.hpp"
#include "runtime/filed_requests.hpp"
#include "runtime/fleet/containers.hpp"
#include "runtime/fleet/jobs.hpp"
#include "runtime/fleet/progress.hpp"
#include "runtime/fleet/queue.hpp"
#include "runtime/gate/approvals.hpp"
#include "runtime/gate/prompts.hpp"
#include "runtime/panes.hpp"
#include "runtime/remotes/machines.hpp"

namespace muntin::runtime {

// All that the runtime knows, in the order in which the parts depend on each other.
struct Runtime {
    explicit Runtime(protocol::Home place) : home(std::move(place)) {
        sessions.restore();
        panes.restore();
        prompts.restore();
        jobs.restore();
        // What was lost may have been the user's word to stop a loop's --yolo.
        if (store.had_lost_sessions())
            attempt([this] { yolo.stop({}, "recovery"); });
    }

    void follow_rule_files() {
        for (const auto& session : rule_files.refresh() ? sessions.all() : std::vector<SessionRef>())
            sessions.look_at_foreground(*session);
    }

    protocol::Home home;
    CurrentCatalog rule_files{home.agent_rules_folder()};
    const agents::Catalog& catalog = rule_files.get();
    Settings settings{home, rule_files};
    Store store{home};
    Journal journal{store.database(), home.state_folder / "journal.seq"};
    Sessions sessions{home, store, catalog};
    Calls calls{settings};
    Supervisor supervisor{sessions, journal, calls};
    Panes panes{store, sessions, supervisor};
    FiledRequests filed{sessions, journal, calls};
    Gate::Services gate{sessions, journal, supervisor};
    Yolo yolo{sessions, journal, store.database()};
    Prompts prompts{gate, store.database()};
    Approvals approvals{gate, store.database(), settings, yolo, prompts, catalog};
    Queue queue{sessions, settings};
    Progress progress{gate, settings, queue};
    Jobs jobs{gate, prompts};
    Containers containers{sessions};
    Machines machines{{home, sessions, panes, calls}, settings};

    bool asked_to_stay = false;
    bool asked_to_stop = false;
};

} // namespace muntin::runtime
