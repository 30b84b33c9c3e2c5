#include "base/format.hpp"
#include "base/scope_exit.hpp"
#include "base/socket.hpp"
#include "base/task.hpp"
#include "e2e/harness/mock_agents.hpp"
#include "protocol/channel.hpp"
#include "protocol/delivery.hpp"
#include "protocol/operations/prompts.hpp"
#include "protocol/operations/proposals.hpp"
#include "protocol/operations/sessions.hpp"
#include "protocol/operations/viewing.hpp"
#include "protocol/runtime_client.hpp"

#include <csignal>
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
            order(lane.name, {{"dialogs", open}, {"state", "ready"}});
        }
    }

    // As Ctrl-Z, a debugger or a machine that is short of memory would.
    void suspend_now_and_then(pid_t pid, int longest_gap) {
        for (;;) {
            pause(0, longest_gap);
            ::kill(pid, SIGSTOP);
            const ScopeExit go_on([pid] { ::kill(pid, SIGCONT); });
            pause(1, 300);
        }
    }

    // As a person would, this wipes what has been left in the composer.
    void tidy(const Lane& lane) {
        for (std::string before;; pause(100, 200)) {
            const std::string screen = runtime.call(op::Read{lane.name}).text;
            const auto composer = screen.find("mock> ");
            const auto draft = composer == std::string::npos ? "" : screen.substr(composer);
            if (std::exchange(before, draft) == draft && !draft.empty())
                runtime.call(op::Keys{.target = lane.name, .keys = {"C-u"}});
        }
    }

    // How a prompt that was held, or hidden by a dialog, stands in the end.
    Outcome final_outcome(const Lane& lane, const std::string& id) {
        const auto failure = muntin::attempt([&] { runtime.call(op::Wait{.target = lane.name, .id = id}); });
        if (!failure)
            return Outcome::delivered;
        const std::string_view message = failure->what();
        return protocol::value_named<protocol::Delivery::Outcome>(message.substr(0, message.find(':')));
    }

    void operate(Lane& lane) {
        for (; made < operations; pause(0, 120)) {
            const auto session = runtime.call(op::Status{lane.name});
            const auto& dialog = session.dialog;
            if (!dialog && session.held_prompts > 1)
                continue;
            const auto text = formatted("prompt {}", ++made);
            if (dialog && (random() % 8 != 0 || session.held_prompts > 1)) {
                const auto outcome = runtime.call(op::Approve{lane.name, dialog->id}).outcome;
                if (outcome != Outcome::refused)
                    lane.approvals[dialog->subject.unescaped()] = outcome;
            } else {
                lane.prompts[text] = runtime.call(op::Send{lane.name, text, text}).outcome;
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
                    {{"turn_time", 0.06}, {"deaf_after_dialog", 0.1}, {"reports", index % 2 == 0}});
    TaskGroup tidiers;
    {
        int finished = 0;
        TaskGroup tasks;
        tasks.start([this, pid = runtime_pid()] { suspend_now_and_then(pid, 4000); });
        for (auto& lane : all) {
            tidiers.start([&] { tidy(lane); });
            tasks.start([&] { meddle(lane); });
            tasks.start([this, pid = status(lane.name).pid.value()] { suspend_now_and_then(pid, 2000); });
            tasks.start([&] {
                operate(lane);
                ++finished;
            });
        }
        run_loop_until([&] { return finished == lanes; });
    }

    std::map<Outcome, int> prompts;
    std::map<Outcome, int> approvals;
    int crossings = 0;
    for (const auto& lane : all) {
        CAPTURE(lane.name);
        order(lane.name, {{"dialogs", json::array()}, {"state", "ready"}});
        REQUIRE(eventually([&] { return attempt({"wait", lane.name, "--timeout", "1"}).exit_code == 0; }));

        const auto answers = logged(lane.name, "answer");
        const auto crossed = logged(lane.name, "crossed");
        for (const auto& answer : answers) {
            CAPTURE(answer);
            CHECK(lane.approvals.contains(answer.substr(std::string_view("yes ").size())));
        }
        for (const auto& approval : lane.approvals) {
            CAPTURE(approval.first);
            ++approvals[approval.second];
            const auto arrivals = std::ranges::count(answers, "yes " + approval.first);
            // A dialog that the agent itself takes away as the key comes looks just like one that was answered.
            const auto withdrawals = std::ranges::count(crossed, approval.first);
            crossings += withdrawals;
            CHECK(arrivals + withdrawals <= 1);
            CHECK((arrivals + withdrawals == 1 || approval.second != Outcome::delivered));
        }

        const auto arrived = logged(lane.name, "prompt");
        CHECK(std::set(arrived.begin(), arrived.end()).size() == arrived.size());
        for (const auto& text : arrived)
            CHECK(lane.prompts.contains(text));
        for (const auto& prompt : lane.prompts) {
            CAPTURE(prompt.first);
            const bool settled = prompt.second == Outcome::delivered || prompt.second == Outcome::refused;
            const auto outcome = settled ? prompt.second : final_outcome(lane, prompt.first);
            ++prompts[outcome];
            const bool came = std::ranges::count(arrived, prompt.first) > 0;
            CHECK(outcome != (came ? Outcome::refused : Outcome::delivered));
        }
    }
    MESSAGE(made, " operations among ", dialogs, " dialogs. Prompts: ", prompts[Outcome::delivered], " delivered, ",
            prompts[Outcome::uncertain], " uncertain. Approvals: ", approvals[Outcome::delivered], " delivered, ",
            approvals[Outcome::uncertain], " uncertain, ", crossings, " crossed their dialog's end");
    CHECK(prompts[Outcome::delivered] > 20);
    CHECK(approvals[Outcome::delivered] > 20);
    // "Uncertain" is true of anything, so it must stay rare.
    CHECK(prompts[Outcome::uncertain] * 10 <= prompts[Outcome::delivered]);
    CHECK((approvals[Outcome::uncertain] + crossings) * 10 <= approvals[Outcome::delivered]);
}
