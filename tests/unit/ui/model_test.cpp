#include "ui/dashboard/model.hpp"

#include "ui/dashboard/arrangement.hpp"

#include <doctest/doctest.h>

using namespace muntin;
using namespace muntin::ui;
using protocol::SessionInfo;
using protocol::State;

namespace {

SessionInfo session(const std::string& name, State state = State::running) {
    return {.name = name, .id = "id-" + name, .state = state};
}

struct WithThree {
    Model model;

    WithThree() { model.set_sessions({session("a"), session("b"), session("c")}); }
    std::string selected() const { return model.selected()->name; }
};

} // namespace

TEST_CASE_FIXTURE(WithThree, "movement wraps, and a digit goes to a position") {
    model.press({'k'});
    CHECK(selected() == "c");
    model.press({vt::key::tab});
    CHECK(selected() == "a");
    model.press({'2'});
    model.press({'9'});
    CHECK(selected() == "b");
}

TEST_CASE_FIXTURE(WithThree, "the selection follows its session into another group, and keeps its place if that goes") {
    model.set_sessions({session("a", State::exited), session("b"), session("c")});
    CHECK(model.sessions().back().name == "a");
    CHECK(selected() == "a");
    model.set_sessions({session("b"), session("c")});
    CHECK(selected() == "c");
}

TEST_CASE_FIXTURE(WithThree, "the keyboard leaves a pane whose session goes") {
    model.mode = mode::InPane();
    model.set_sessions({session("b"), session("c")});
    CHECK(model.in<mode::Browsing>());
}

TEST_CASE_FIXTURE(WithThree, "a confirmation applies to the session that it named, and only y confirms") {
    CHECK_FALSE(model.press({'X'}));
    CHECK_FALSE(model.press({vt::key::enter}));
    model.press({'X'});
    model.set_sessions({session("b"), session("c")});
    const auto order = model.press({'y'});
    REQUIRE(order);
    CHECK(order->action == Action::remove);
    CHECK(order->session->name == "a");
}

TEST_CASE("a key that does not apply says why") {
    Model model;
    CHECK_FALSE(model.press({'v'}));
    CHECK(model.message->text == "there is no session yet; n starts one");
    model.set_sessions({session("a", State::exited)});
    CHECK_FALSE(model.press({'v'}));
    CHECK(model.message->text == "a has ended, so there is nothing to open");
}

TEST_CASE("a picker takes arrows, a number, or the start of a name") {
    const auto pick = [](std::u32string_view keys) {
        Picker picker({{"claude"}, {"codex"}, {"junie"}, {"shell"}});
        std::optional<std::string> choice;
        for (const char32_t key : keys)
            choice = picker.press({key});
        return choice.value_or("");
    };
    CHECK(pick(U"\r") == "claude");
    CHECK(pick(U"k\r") == "shell");
    CHECK(pick(U"2") == "codex");
    CHECK(pick(U"co\r") == "codex");
    CHECK(pick(U"j\r") == "junie");
    CHECK(pick(U"s\x7f\r") == "claude");
}

TEST_CASE("no key has two meanings") {
    for (const auto& binding : key_bindings()) {
        for (const auto key : binding.keys)
            CHECK(action_for(key) == binding.action);
    }
}

TEST_CASE("at any size the selected row is in sight, and no tile leaves the screen") {
    Model model;
    std::vector<SessionInfo> sessions;
    sessions.reserve(30);
    for (int number = 0; number < 30; ++number)
        sessions.push_back(session(std::to_string(number)));
    model.set_sessions(sessions);
    model.select("id-27");
    for (const bool grid : {false, true}) {
        if (grid)
            model.press({'g'});
        for (int columns = 1; columns < 130; columns += 3) {
            for (int rows = 2; rows < 30; ++rows) {
                const auto arrangement = arrange(model, {columns, rows});
                REQUIRE(std::any_of(arrangement.rows.begin(), arrangement.rows.end(),
                                    [&](const auto& row) { return row.session == model.selected(); }));
                for (const auto& tile : arrangement.tiles)
                    REQUIRE((tile.frame.right() <= columns && tile.frame.bottom() < rows));
            }
        }
    }
}
