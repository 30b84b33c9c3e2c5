#include "base/format.hpp"
#include "base/socket.hpp"
#include "base/task.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "protocol/channel.hpp"
#include "protocol/delivery.hpp"
#include "protocol/runtime_client.hpp"

#include <random>
#include <set>

using namespace muntin;
using namespace muntin::test;
using namespace std::chrono_literals;
using Outcome = protocol::Delivery::Outcome;

namespace {

constexpr int lanes = 12;
constexpr int operations = 1000;

// Every dialog and every prompt is unique, so the mock's log can be held against what muntin reported.
struct Lane {
    std::string name;
    std::map<std::string, Outcome> prompts;
    std::map<std::string, Outcome> approvals;
};

struct Race : MockAgents {
    protocol::RuntimeClient runtime{protocol::Home::from(environment), {.may_start = false}};
    std::mt19937 random{2027};
    int made = 0;
    int dialogs = 0;

    void pause(int least, int most) {
        Condition().wait(after(std::chrono::milliseconds(std::uniform_int_distribution(least, most)(random))));
    }

    // Around the moment at which the gate first dares to answer, so that swaps land on its keys.
    void meddle(const Lane& lane) {
        for (;; pause(200, 330)) {
            json::array open;
            if (random() % 3 != 0)
                open.emplace_back(formatted("step {}", ++dialogs));
            order(lane.name, {{"dialogs", open}, {"state", "ready"}, {"draft", ""}});
        }
    }

    void operate(Lane& lane) {
        for (; made < operations; pause(0, 120)) {
            const auto session = protocol::session_from(runtime.call("status", {{"target", lane.name}}));
            const auto& dialog = session.dialog;
            if (!dialog && session.held_prompts > 1)
                continue;
            const auto text = formatted("prompt {}", ++made);
            if (dialog && (random() % 8 != 0 || session.held_prompts > 1)) {
                const auto outcome =
                    protocol::delivery_from(runtime.call("approve", {{"target", lane.name}, {"proposal", dialog->id}}))
                        .outcome;
                if (outcome != Outcome::refused)
                    lane.approvals[dialog->subject.unescaped()] = outcome;
            } else {
                const json::object arguments{{"target", lane.name}, {"text", text}, {"id", text}};
                lane.prompts[text] = protocol::delivery_from(runtime.call("send", arguments)).outcome;
            }
        }
    }
};

} // namespace

TEST_CASE_FIXTURE(MockAgents, "a host writes only if the guarded rows are unchanged and nobody has typed") {
    using namespace protocol;
    start_agent("api");
    ask("api", {"ls"});
    std::optional<Frame> frame;
    std::vector<Typed> results;
    HostConnection host(connect_to(Home::from(environment).host_socket({status("api").id})), {[&](FromHost& message) {
                            if (auto* first = std::get_if<Frame>(&message); first && !frame)
                                frame = *first;
                            if (const auto* typed = std::get_if<Typed>(&message))
                                results.push_back(*typed);
                        }});
    host.send(Observe{.frames = true});
    run_loop_until([&] { return frame.has_value(); });
    const auto type = [&](char32_t key) {
        results.clear();
        host.send(Type{{vt::KeyEvent{key}}, Guard{frame->keystrokes, frame->rows}});
        run_loop_until([&] { return !results.empty(); });
        return results.front();
    };

    CHECK(type('a') == Typed::written);
    order("api", {{"dialogs", json::array{"rm -rf build"}}});
    REQUIRE(eventually([&] { return logged("api", "drawn").size() == 2; }));
    CHECK(type('1') == Typed::screen_changed);
    order("api", {{"dialogs", json::array{"ls"}}});
    run({"keys", "api", "b"});
    CHECK(type('1') == Typed::somebody_typed);
    CHECK(recorded("api", "ab"));
}

TEST_CASE_FIXTURE(Race, "while dialogs open, swap and close, no answer and no prompt goes astray unreported") {
    std::vector<Lane> all(lanes);
    for (int index = 0; index < lanes; ++index)
        start_agent(all[index].name = formatted("lane-{}", index),
                    {{"turn_time", 0.06}, {"deaf_after_dialog", 0.01}, {"reports", index % 2 == 0}});
    {
        int finished = 0;
        TaskGroup tasks;
        for (auto& lane : all) {
            tasks.start([&] { meddle(lane); });
            tasks.start([&] {
                operate(lane);
                ++finished;
            });
        }
        run_loop_until([&] { return finished == lanes; });
    }

    int delivered = 0;
    int approved = 0;
    std::size_t early = 0;
    for (auto& lane : all) {
        CAPTURE(lane.name);
        order(lane.name, {{"dialogs", json::array()}, {"state", "ready"}, {"draft", ""}});
        REQUIRE(eventually([&] {
            order(lane.name, {{"draft", ""}});
            return status(lane.name).held_prompts == 0 && status(lane.name).state == protocol::State::ready;
        }));
        for (const auto& answer : logged(lane.name, "answer")) {
            CAPTURE(answer);
            CHECK(lane.approvals.contains(answer.substr(std::string_view("yes ").size())));
            ++approved;
        }
        const auto crossed = logged(lane.name, "early");
        early += crossed.size();
        // A draft that the meddler wipes while its Enter is on the way looks just like one that was taken.
        auto wiped = std::ranges::count_if(crossed, [](const auto& keys) { return contains(keys, "\r"); });
        const auto arrived = logged(lane.name, "prompt");
        CHECK(std::set(arrived.begin(), arrived.end()).size() == arrived.size());
        for (const auto& text : arrived)
            CHECK(lane.prompts.contains(text));
        for (auto [text, outcome] : lane.prompts) {
            CAPTURE(text);
            if (outcome == Outcome::queued)
                outcome = muntin::attempt([&, id = text] {
                    runtime.call("wait", {{"target", lane.name}, {"id", id}});
                })
                              ? Outcome::uncertain
                              : Outcome::delivered;
            const bool came = std::count(arrived.begin(), arrived.end(), text) > 0;
            CHECK((came ? outcome != Outcome::refused : outcome != Outcome::delivered || wiped-- > 0));
            delivered += came;
        }
    }
    MESSAGE(made, " operations among ", dialogs, " dialogs: ", delivered, " prompts and ", approved,
            " answers arrived; ", early, " writes crossed a dialog on its way");
    CHECK(delivered > 20);
    CHECK(approved > 20);
}
