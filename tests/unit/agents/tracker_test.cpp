#include "agents/bridge_status.hpp"
#include "agents/capture.hpp"
#include "agents/trust.hpp"
#include "support/scratch.hpp"
#include "tracked_session.hpp"

#include <doctest/doctest.h>

namespace muntin::agents {
namespace {

using namespace std::chrono_literals;
using fixtures::bash;
using fixtures::ready;
using fixtures::Session;
using fixtures::thinking;

TEST_CASE("a question in the agent's prose is no dialog") {
    Session session;
    session.tracker.see(fixtures::altered("claude", ready, "Hello from the mock. Nothing else to do.",
                                          "Would you like to proceed? Say yes:\n  1. Yes\n  2. No"),
                        {});
    CHECK(session.state() == State::ready);
    CHECK_FALSE(session.tracker.why_not_prompt());
}

TEST_CASE("a spinner over an empty composer is busy, with no title and no hint") {
    Session session;
    session.tracker.see(fixtures::altered("claude", "busy--custom-statusline--120x40", " · esc to interrupt", ""), {});
    CHECK(session.state() == State::busy);
    CHECK(session.tracker.why_not_prompt());
}

TEST_CASE("a spinner that stands still after its turn has ended is not believed for long") {
    Session session;
    session.show(thinking);
    session.pass(10s);
    CHECK(session.state() == State::busy);
    session.hear(R"({"hook_event_name": "Stop"})");
    session.pass(3s);
    session.show("busy--custom-statusline--120x40");
    session.pass(3s);
    CHECK(session.state() == State::busy);
    session.pass(1s);
    CHECK(session.state() == State::blocked);
    session.show(ready);
    CHECK(session.state() == State::ready);
}

TEST_CASE("any one source can veto a prompt") {
    Session session;
    session.show(ready);
    REQUIRE_FALSE(session.tracker.why_not_prompt());
    SUBCASE("title") {
        session.show(ready, "◐ Demo task");
    }
    SUBCASE("status") {
        session.status("state=working");
    }
    SUBCASE("status of a part") {
        session.status("state=blocked:id=startup/trust");
    }
    SUBCASE("registry") {
        session.tracker.hear_registry(RegistryEntry{{State::blocked}}, {});
    }
    SUBCASE("hook") {
        session.hook("UserPromptSubmit");
    }
    SUBCASE("draft") {
        session.show("ready--draft--80x24");
    }
    CHECK(session.tracker.why_not_prompt());
}

TEST_CASE("a cleared status says nothing more, and a malformed one says nothing at all") {
    Session session("codex");
    session.show(ready);
    session.status("state=blocked:kind=permission:id=startup/trust");
    session.status("state=clear:id=startup");
    for (const char* junk : {"?", "", "state=", "state=sleepy", ":::=", "kind=question"})
        session.status(junk);
    CHECK_FALSE(session.tracker.why_not_prompt());
}

TEST_CASE("a turn that only the screen shows ends once the screen has settled") {
    Session session;
    session.show(thinking);
    session.show(ready);
    session.pass(100ms);
    session.show(thinking);
    session.show(ready);
    CHECK(session.state() == State::busy);
    session.pass(300ms);
    CHECK(session.state() == State::ready);
    CHECK(session.turns() == std::pair(1, 1));
}

TEST_CASE("a title alone starts a turn only if it lasts") {
    Session session;
    session.show(ready, "◐ Demo task");
    CHECK(session.turns() == std::pair(0, 0));
    session.pass(300ms);
    CHECK(session.turns() == std::pair(1, 0));
}

TEST_CASE("a turn ends without delay when the agent says so too") {
    Session session;
    session.show(ready);
    session.hook("UserPromptSubmit");
    session.hook("Stop--background-running");
    CHECK(session.turns() == std::pair(1, 0));
    session.hook("Stop");
    CHECK(session.state() == State::ready);
    CHECK(session.turns() == std::pair(1, 1));
}

TEST_CASE("a turn that a hook announced and Esc ended does not stay busy") {
    Session session;
    session.show(ready);
    session.hook("UserPromptSubmit");
    session.pass(1s);
    CHECK(session.state() == State::busy);
    session.pass(5s);
    CHECK(session.state() == State::ready);
}

TEST_CASE("a turn can end while the user looks at another view") {
    Session session;
    session.status("state=working");
    session.show("other--transcript-view--120x40");
    session.status("state=done");
    session.pass(300ms);
    CHECK(session.turns() == std::pair(1, 1));
}

TEST_CASE("the agent's word on a failure beats the look of the screen") {
    Session session;
    session.show(ready);
    session.hook("StopFailure--unknown");
    CHECK(session.state() == State::error);
    CHECK_FALSE(session.tracker.why_not_prompt());
    session.show(thinking);
    session.hook("Stop");
    session.show("error--api-400--80x24");
    CHECK(session.state() == State::ready);
}

TEST_CASE("a refused login fails the turn, and blocks only while the composer is gone") {
    Session session;
    session.status("state=working");
    session.show(thinking);
    session.status("state=blocked:kind=auth");
    session.show("error--login-refused--80x24");
    CHECK(session.state() == State::error);
    CHECK(session.turns() == std::pair(1, 1));
    CHECK_FALSE(session.tracker.why_not_prompt());
    session.show("starting--before-first-frame--120x40");
    CHECK(session.state() == State::blocked);
}

TEST_CASE("a guess gives way to the agent's report, and starts no turn") {
    Session session;
    session.show("busy--streaming-with-draft--120x40");
    CHECK(session.state() == State::busy);
    session.tracker.hear_registry(RegistryEntry{{State::ready}}, {});
    CHECK(session.state() == State::ready);
    CHECK(session.turns() == std::pair(0, 0));
}

TEST_CASE("a blank screen is starting only at the start") {
    Session session;
    session.tracker.see(screen_from_capture(""), {});
    CHECK(session.state() == State::starting);
    session.show(ready);
    session.tracker.see(screen_from_capture(""), {});
    CHECK(session.state() == State::unknown);
}

TEST_CASE("Enter follows a paste only while the composer shows it and no dialog does") {
    Session session;
    session.show("ready--draft--80x24");
    CHECK_FALSE(session.tracker.why_not_submit("please fix the failing test"));
    CHECK(session.tracker.why_not_submit("test"));
    session.show("permission--bash-inactive-behind-draft--120x40");
    CHECK(session.tracker.why_not_submit("half typed 1 thought") == "a dialog has opened");
}

TEST_CASE("a paste that fills the screen can still be sent") {
    Session session("codex");
    session.show("other--draft-hides-footer--100x30");
    CHECK_FALSE(session.tracker.why_not_submit(join(std::vector<std::string>(200, "line"), "\n")));
}

TEST_CASE("a screen that is unreadable and still is a dialog, unless the user asked for it") {
    Session session;
    session.show(ready);
    bool by_user = false;
    SUBCASE("it came by itself") {}
    SUBCASE("it followed a key") {
        by_user = true;
        session.tracker.hear_keystroke(session.now);
    }
    session.show("other--transcript-view--120x40");
    session.pass(3s);
    CHECK(session.state() == State::unknown);
    session.pass(1s);
    CHECK(session.state() == (by_user ? State::unknown : State::blocked));
    CHECK_FALSE(session.tracker.wake_time());
}

TEST_CASE("a ticking clock does not keep an unreadable screen silent, but new text does") {
    Session session;
    session.show(ready);
    for (const std::string word : {"one", "two", "three", "four", "five"}) {
        session.tracker.see(screen_from_capture("Step " + word), session.now);
        session.pass(1s);
    }
    CHECK(session.state() == State::unknown);
    for (int seconds = 0; seconds < 5; ++seconds) {
        session.tracker.see(screen_from_capture("Touch the key\nWaiting " + std::to_string(seconds) + "s"),
                            session.now);
        session.pass(1s);
    }
    CHECK(session.state() == State::blocked);
    CHECK(session.tracker.dialog_serial() == 1);
}

TEST_CASE("an agent that says it is blocked, or waits for a key as it starts, is not silent for long") {
    Session session;
    SUBCASE("blocked") {
        session.show(ready);
        session.status("state=blocked");
    }
    SUBCASE("starting") {
        session.show("starting--onboarding-notes--120x40");
    }
    session.pass(4s);
    CHECK_FALSE(session.dialog().subject.empty());
}

TEST_CASE("a shell left in the background keeps nobody busy") {
    Session session;
    session.show(ready);
    session.status("state=working");
    CHECK(session.tracker.status_in_doubt());
    session.tracker.hear_registry(RegistryEntry{{.state = State::ready, .background = true}}, {});
    CHECK(session.state() == State::ready);
}

TEST_CASE("reports give the conversation, the usage and the evidence") {
    Session session;
    session.hook("statusLine");
    session.hook("SessionStart--startup");
    session.show(bash, "\x1b[2J");
    CHECK(session.tracker.conversation().file.stem() == session.tracker.conversation().id);
    CHECK(session.tracker.conversation().id.starts_with("f997ffac"));
    CHECK(session.tracker.usage().model.unescaped() == "Opus 5.6");
    CHECK(session.tracker.usage().context_percent == 5);
    CHECK(session.tracker.usage().cost_usd.value() == doctest::Approx(0.0708));

    std::string text;
    for (const auto& evidence : session.tracker.evidence())
        text += evidence.source + ": " + evidence.finding + '\n';
    CHECK(text == "screen: blocked (permission), by the rule 'command permission'\ntitle text: '\\x1b[2J'\n"
                  "last hook: 'SessionStart'\nprompt: not now: its state is blocked (permission)\n");
}

TEST_CASE("a title that outlasts its dialog does not keep Gemini from being ready") {
    Session session("gemini");
    const std::string title = "✋  Action Required (demo)";
    session.show("trust--folder--80x24", title);
    session.show("ready--after-reply--80x24", title);
    session.show("ready--fresh--80x24", title);
    session.pass(2s);
    CHECK_FALSE(session.tracker.why_not_prompt());
}

TEST_CASE("a failed turn does not end as a good one while the screen cannot be read") {
    Session session;
    session.show(thinking);
    session.hear(R"({"event": "turn_failed"})");
    session.tracker.see(screen_from_capture("Loading"), session.now);
    session.status("state=idle");
    session.pass(1s);
    CHECK(session.turns() == std::pair(1, 0));
    session.show(ready);
    CHECK(session.turns() == std::pair(1, 1));
    CHECK(session.state() == State::error);
}

TEST_CASE("Gemini's first composer is not believed at once, even after a script has printed something") {
    Session session("gemini");
    session.tracker.see(screen_from_capture("Starting"), session.now);
    session.show("ready--fresh--80x24");
    CHECK(session.tracker.why_not_prompt());
    session.pass(2s);
    CHECK_FALSE(session.tracker.why_not_prompt());
}

TEST_CASE("a Gemini that is sure to ask about trust takes no prompt before it has, however slow it is") {
    const test::Scratch scratch;
    Launch launch{{"gemini"}, scratch.environment(), scratch.path()};
    Session session("gemini");
    CHECK(asks_trust_late(fixtures::agent("gemini"), launch));
    session.tracker.expect_trust_question();
    session.tracker.see(screen_from_capture("Starting"), session.now);
    session.show("ready--fresh--80x24");
    session.pass(20s);
    CHECK(session.tracker.why_not_prompt());
    session.show("trust--folder--80x24");
    session.show("ready--fresh--80x24");
    session.pass(2s);
    CHECK_FALSE(session.tracker.why_not_prompt());

    scratch.write(".gemini/settings.json", R"({"security": {"folderTrust": {"enabled": false}}})");
    CHECK_FALSE(asks_trust_late(fixtures::agent("gemini"), launch));
    scratch.write(".gemini/settings.json", "{}");
    scratch.write(".gemini/trustedFolders.json", "{\"" + scratch.path().native() + "\": \"DO_NOT_TRUST\"}");
    CHECK_FALSE(asks_trust_late(fixtures::agent("gemini"), launch));
}

TEST_CASE("a registry that still tells of the last turn's background job does not end the next turn at once") {
    Session session;
    session.show(ready);
    session.hear(R"({"hook_event_name": "UserPromptSubmit"})");
    session.show(thinking);
    session.tracker.hear_registry(RegistryEntry{{.state = State::ready, .background = true}}, session.now);
    session.show(ready);
    session.pass(1s);
    CHECK(session.state() == State::busy);
    session.pass(1s);
    CHECK(session.state() == State::ready);
}

TEST_CASE("the bridge's word replaces the screen, but only while the bridge runs") {
    const auto idle = status_report({State::ready});
    Session session;
    session.show(bash);
    session.status(idle.c_str());
    CHECK(session.state() == State::blocked);

    session.tracker.set_bridged(true);
    session.status(idle.c_str());
    session.show(bash);
    CHECK_FALSE(session.tracker.why_not_prompt());
    session.status(status_report({.state = State::ready, .has_draft = true}).c_str());
    CHECK(contains(session.tracker.why_not_prompt().value(), "draft"));

    session.tracker.set_bridged(false);
    session.show(bash);
    CHECK(session.state() == State::blocked);
}

} // namespace
} // namespace muntin::agents
