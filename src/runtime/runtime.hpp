#pragma once

#include "base/log.hpp"
#include "protocol/number_keys.hpp"
#include "protocol/status_line.hpp"
#include "runtime/alerts/status_bars.hpp"
#include "runtime/approvals/approvals.hpp"
#include "runtime/approvals/filed_requests.hpp"
#include "runtime/fleet/containers.hpp"
#include "runtime/fleet/jobs.hpp"
#include "runtime/fleet/progress.hpp"
#include "runtime/fleet/queue.hpp"
#include "runtime/prompts/prompts.hpp"
#include "runtime/remotes/machines.hpp"
#include "runtime/review/comments.hpp"
#include "runtime/review/work_watch.hpp"
#include "runtime/sessions/gists.hpp"
#include "runtime/sessions/panes.hpp"
#include "runtime/settings/current_catalog.hpp"

namespace muntin::runtime {

// All that the runtime knows, in the order in which the parts depend on each other.
struct Runtime {
    Runtime(protocol::Home place, Sessions::LinkMaker make_link, ProcessReader processes = {})
        : home(std::move(place)), sessions(store, catalog, std::move(make_link), std::move(processes)) {
        sessions.restore();
        panes.restore();
        prompts.restore();
        jobs.restore();
        // What was lost may have been the user's word to stop a loop's --yolo.
        if (store.had_lost_sessions())
            best_effort("stop yolo after a recovery", [this] { yolo.stop({}, "recovery"); });
    }

    void follow_rule_files() {
        for (const auto& session : rule_files.refresh() ? sessions.all() : std::vector<SessionRef>())
            sessions.look_at_foreground(*session);
    }

    // It differs whenever the line in any client's status bar does.
    std::string status_of_all() const {
        auto all = machines.known_sessions();
        for (const auto& session : sessions.all()) {
            if (session->announced().live() || session->announced().failed() || session->announced().unread > 0)
                all.push_back(session->announced());
        }
        std::ranges::transform(filed.all(), std::back_inserter(all), protocol::row_for);
        return protocol::status_line(all);
    }

    protocol::Home home;
    CurrentCatalog rule_files{home.agent_rules_folder()};
    const agents::Catalog& catalog = rule_files.get();
    Settings settings{home, rule_files};
    Store store{home};
    Journal journal{store.database(), home.state_folder / "journal.seq"};
    Sessions sessions;
    UserPlaces places{home};
    Notifications notifications{settings, places};
    Supervisor supervisor{sessions, journal, notifications};
    Panes panes{store, sessions};
    FiledRequests filed{sessions, journal, notifications};
    Gate::Services gate{sessions, journal, supervisor};
    Yolo yolo{sessions, journal, store.database()};
    Prompts prompts{gate, store.database()};
    Approvals approvals{gate, store.database(), settings, yolo, prompts, catalog, home};
    Queue queue{sessions, settings};
    Progress progress{gate, settings, queue};
    Gists gists{sessions, supervisor};
    Jobs jobs{gate, prompts};
    Containers containers{sessions};
    ReviewStore reviews{sessions, store.database()};
    Comments comments{reviews, prompts};
    WorkWatch work{sessions, reviews, home.state_folder / "snapshots"};
    Machines machines{{home, sessions, panes, notifications}, settings};
    StatusBars status_bars{places, sessions.changed(), [this] { return status_of_all(); }};
    // The open dashboards hold these. Once the last has closed, live sessions get the low numbers again.
    std::weak_ptr<protocol::NumberKeys> number_keys;

    bool asked_to_stay = false;
    bool asked_to_stop = false;
};

} // namespace muntin::runtime
