#include "base/format.hpp"
#include "base/task.hpp"
#include "e2e/harness/listening.hpp"
#include "e2e/harness/reboot.hpp"

#include <algorithm>
#include <list>

using namespace muntin;
using namespace muntin::test;

TEST_CASE_FIXTURE(World, "ten readers of a hundred sessions lose no event, though the runtime is killed among them") {
    constexpr int sessions = 100;
    const HttpServer server(*this);
    std::list<Talker> readers;
    for (int pair = 0; pair < 5; ++pair) {
        readers.emplace_back(*this, test::muntin({"serve", "--after", "0"}));
        readers.emplace_back(*this, server.curl("/v1/events?after=0"));
    }
    const auto for_each_session = [&](const std::function<void(const std::string&)>& act) {
        TaskGroup tasks;
        int next = 0;
        int done = 0;
        for (int worker = 0; worker < 8; ++worker)
            tasks.start([&] {
                for (; next < sessions; ++done)
                    act(formatted("s{}", next++));
            });
        run_loop_until([&] { return done == sessions; });
    };
    for_each_session([&](const std::string& name) { run({"new", name, "--", "cat"}); });
    kill_runtime(*this);
    for_each_session([&](const std::string& name) { run({"remove", name}); });

    const auto last = json({"observe"}).at("last");
    for (const auto& reader : readers) {
        reader.await({{"seq", last}});
        CHECK(reader.heard() == readers.front().heard());
    }
    const auto& events = readers.front().heard();
    CHECK(numbered_from(1, events));
    for (const auto* type : {"started", "exited", "removed"})
        CHECK(std::ranges::count_if(events, [&](const auto& event) { return event.at("type") == type; }) == sessions);
}
