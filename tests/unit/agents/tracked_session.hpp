#pragma once

#include "agents/tracker.hpp"
#include "fixtures.hpp"

namespace muntin::agents::fixtures {

inline const std::string ready = "ready--after-reply--80x24";
inline const std::string thinking = "busy--thinking--80x24";
inline const std::string bash = "permission--bash--80x24";

// A tracker that is shown captured screens and told of events, on a clock of its own.
struct Session {
    explicit Session(std::string agent_name = "claude") : name(std::move(agent_name)) {}

    void show(const std::string& capture, const std::string& title = "") {
        auto screen = fixtures::capture(name, capture);
        screen.title = title;
        tracker.see(screen, now);
    }
    std::optional<RequestId> hear(const std::string& payload) {
        return tracker.hear_hook(parse_hook(agent(name), payload).value(), now);
    }
    std::optional<RequestId> hook(const std::string& fixture) { return hear(hook_payload(fixture)); }
    RequestId ask_to_run(const std::string& command) {
        return *hear(R"({"hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {"command": ")" +
                     command + "\"}}");
    }
    void status(const char* report) { tracker.hear_status(report, now); }
    void pass(std::chrono::milliseconds time) {
        now += time;
        if (tracker.wake_time() && *tracker.wake_time() <= now)
            tracker.wake(now);
    }
    State state() const { return tracker.reading().state; }
    const Dialog& dialog() const { return tracker.reading().dialog.value(); }
    std::pair<int, int> turns() const { return {tracker.turns_started(), tracker.turns_ended()}; }

    std::string name;
    Tracker tracker{agent(name)};
    Tracker::Time now;
};

} // namespace muntin::agents::fixtures
