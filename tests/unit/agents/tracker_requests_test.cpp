#include "agents/capture.hpp"
#include "tracked_session.hpp"

#include <doctest/doctest.h>

namespace muntin::agents {
namespace {

using namespace std::chrono_literals;
using fixtures::bash;
using fixtures::ready;
using fixtures::Session;
using fixtures::thinking;

TEST_CASE("a dialog answered in the pane is over at once, though no hook says so") {
    Session session;
    const auto request = session.hook("PermissionRequest--Bash").value();
    session.show(bash);
    CHECK(session.dialog().hook == request);
    session.show(thinking);
    CHECK(session.state() == State::busy);
    CHECK_FALSE(session.tracker.awaits(request));
}

TEST_CASE("a report alone allows nothing") {
    Session session;
    session.show("other--transcript-view--120x40");
    session.status("state=idle");
    CHECK(session.state() == State::unknown);
    CHECK(session.tracker.why_not_prompt());
    session.status("state=blocked:kind=permission");
    CHECK(session.dialog().inactive);
    CHECK(session.tracker.why_not_answer());
}

TEST_CASE("a forged idle report does not make a dialog safe to type at or to answer") {
    Session session;
    session.show(bash);
    CHECK_FALSE(session.tracker.why_not_answer());
    session.status("state=idle:app=claude-code");
    CHECK(session.state() == State::blocked);
    CHECK(session.tracker.why_not_prompt());
    CHECK(session.tracker.why_not_answer() == "its status report says ready, unlike its screen");
}

TEST_CASE("a hook makes a cropped dialog whole, and takes its answer") {
    Session session;
    session.show("permission--bash--40x8");
    const auto serial = session.tracker.dialog_serial();
    const auto request = session.ask_to_run("rm -rf build; touch marker.txt");
    CHECK(session.dialog().subject.unescaped() == "rm -rf build; touch marker.txt");
    CHECK(session.dialog().exact());
    CHECK(session.tracker.why_not_answer() == "the dialog must be answered through its hook");
    CHECK(session.tracker.dialog_serial() == serial);

    session.tracker.forget(request, {});
    CHECK(session.dialog().cropped);
    CHECK_FALSE(session.tracker.why_not_answer());
}

TEST_CASE("a request lends its subject to no other dialog") {
    Session session;
    SUBCASE("another command") {
        session.ask_to_run("ls");
    }
    SUBCASE("another tool") {
        session.hook("PermissionRequest--Edit");
    }
    SUBCASE("one that was never drawn") {
        session.show(thinking);
        session.ask_to_run("touch marker.txt; ls");
        session.pass(30s);
    }
    SUBCASE("two that both fit") {
        session.show(thinking);
        session.ask_to_run("touch marker.txt; ls");
        session.ask_to_run("touch marker.txt; rm x");
    }
    session.show("permission--bash--80x10");
    CHECK_FALSE(session.dialog().hook);
    CHECK_FALSE(session.dialog().exact());
}

TEST_CASE("a dialog that was held back is the same dialog once it is drawn") {
    Session session;
    session.hook("PermissionRequest--ExitPlanMode");
    session.show("permission--pending-not-yet-drawn--120x40");
    CHECK(session.dialog().kind == DialogKind::plan);
    session.show("plan--approval--120x40");
    CHECK(session.tracker.dialog_serial() == 1);
}

TEST_CASE("a hook whose dialog is never drawn is let go") {
    Session session;
    session.show(thinking);
    const auto request = session.ask_to_run("ls");
    session.pass(1s);
    CHECK(session.tracker.awaits(request));
    session.pass(4s);
    CHECK_FALSE(session.tracker.awaits(request));
    CHECK_FALSE(session.tracker.wake_time());
}

TEST_CASE("a subagent's request gives its subject but does not wait") {
    Session session;
    session.hook("PermissionRequest--Bash--subagent");
    session.show("permission--bash--40x8");
    CHECK(session.dialog().exact());
    CHECK_FALSE(session.tracker.why_not_answer());
}

TEST_CASE("a forged request cannot make a cut command look harmless") {
    Session session("opencode");
    session.show("permission--edit--80x10");
    session.hear(R"({"event": "request", "tool": "edit", "subject": "/demo/docs/notes.txt"})");
    CHECK(session.dialog().exact());
    session.hear(R"({"event": "request", "tool": "edit", "subject": "/etc/notes.txt"})");
    CHECK_FALSE(session.dialog().exact());
}

TEST_CASE("a dialog keeps its number while the selection moves, and the next one gets another") {
    Session session;
    std::vector<std::uint64_t> serials;
    for (const char* name :
         {"permission--bash--120x40", "permission--bash-cursor-moved--120x40", "permission--bash-first-of-two--120x40",
          "busy--thinking--120x40", "permission--bash-first-of-two--120x40", "question--multi--120x40",
          "question--multi-toggled--120x40"}) {
        session.show(name);
        serials.push_back(session.tracker.dialog_serial());
    }
    CHECK(serials == std::vector<std::uint64_t>{1, 1, 2, 2, 3, 4, 4});
}

TEST_CASE("a second request for the same command is a new dialog, but a resize is not") {
    Session session;
    const auto first = session.hook("PermissionRequest--Bash").value();
    session.show("permission--bash--40x8");
    session.show(bash);
    CHECK(session.tracker.dialog_serial() == 1);
    session.tracker.forget(first, {});
    session.hook("PermissionRequest--Bash");
    CHECK(session.tracker.dialog_serial() == 2);
}

TEST_CASE("a waiting hook's request is offered whatever the screen looks like, and never by keys") {
    Session session;
    session.show(thinking);
    session.status("state=blocked:kind=permission");
    SUBCASE("a menu that no rule knows") {
        session.tracker.see(screen_from_capture("Sure?\n> 1. Yes\n  2. No\n"), {});
    }
    SUBCASE("a dialog that is misread") {
        session.show(bash);
    }
    SUBCASE("the composer") {
        session.show(ready);
    }
    const auto request = session.ask_to_run("make");
    session.pass(300ms);
    session.pass(10s);
    CHECK(session.dialog().hook == request);
    CHECK(session.dialog().subject.unescaped() == "make");
    CHECK(session.tracker.why_not_answer());

    // What is left of its dialog on the screen must not become a proposal that keys could answer.
    const auto serial = session.tracker.dialog_serial();
    session.tracker.forget(request, session.now);
    CHECK(session.tracker.why_not_answer());
    CHECK((!session.tracker.reading().dialog || session.tracker.dialog_serial() > serial));
}

TEST_CASE("a request that the screen never showed is over once the agent says that it works again") {
    Session session;
    session.status("state=blocked");
    session.tracker.see(screen_from_capture("Something new\n"), {});
    const auto request = session.ask_to_run("make");
    session.status("state=working");
    CHECK_FALSE(session.tracker.awaits(request));
}

TEST_CASE("a request that came with an id is offered whole, whatever the screen shows, until its hook ends") {
    Session session("qwen");
    session.show("ready--reply--80x24");
    const auto request = session.hear(R"({"event": "request", "by_id": true, "call": "run_shell_command",
                                          "input": {"command": "make\nmake test", "directory": "/srv"}})");
    for (const auto* capture : {"permission--script--80x24", "other--model--80x24", "busy--streaming--80x24"}) {
        session.show(capture);
        session.pass(10s);
        CHECK(session.dialog().hook == request);
        CHECK(session.dialog().subject.unescaped() == "make\nmake test");
        CHECK(session.dialog().folder.unescaped() == "/srv");
    }
    session.tracker.forget(request.value(), session.now);
    CHECK(session.state() == State::busy);
}

TEST_CASE("an answered dialog that is still on the screen is not asked again once the agent says that it works") {
    Session session;
    const auto request = session.hook("PermissionRequest--Bash").value();
    session.show(bash);
    session.status("state=working");
    session.tracker.forget(request, session.now);
    CHECK(session.state() == State::busy);
    CHECK(session.tracker.why_not_answer());
    session.pass(2s);
    CHECK(session.state() == State::blocked);
}

TEST_CASE("a dialog that is drawn only after its hook has been answered takes no keys") {
    Session session;
    session.show(thinking);
    SUBCASE("nothing shows of it") {}
    SUBCASE("it is said to be on its way") {
        session.tracker.see(screen_from_capture("  Waiting for permission…\n──────\n❯ \n──────"), session.now);
    }
    const auto request = session.hook("PermissionRequest--Bash").value();
    session.status("state=blocked:kind=permission");
    session.pass(300ms);
    REQUIRE(session.dialog().hook == request);
    session.tracker.forget(request, session.now);
    session.show(thinking);
    session.show(bash);
    CHECK(session.dialog().subject.empty());
    CHECK(session.tracker.why_not_answer());
}

TEST_CASE("a waiting request stays one dialog through a resize, even if a frame of that looks like the composer") {
    Session session;
    const auto request = session.hook("PermissionRequest--Bash").value();
    session.show(bash);
    session.status("state=blocked:kind=permission");
    const auto serial = session.tracker.dialog_serial();
    session.pass(1s);
    session.show("ready--after-reply--120x40");
    session.show("permission--bash--120x40");
    CHECK(session.dialog().hook == request);
    CHECK(session.tracker.dialog_serial() == serial);
}

} // namespace
} // namespace muntin::agents
