#include "unit/ui/drawn_model.hpp"

#include <set>

using namespace muntin;
using namespace muntin::ui;
using namespace muntin::test;
using protocol::SessionInfo;
using protocol::State;

namespace {

struct WithThree : DrawnModel {
    WithThree() {
        model.set_sessions({session("a"), session("b"), session("c")});
        model.numbers.give_out(model.sessions());
    }
    std::string selected() const { return model.selected()->name; }
};

} // namespace

TEST_CASE_FIXTURE(WithThree, "movement wraps, and a digit goes to a position") {
    press({'k'});
    CHECK(selected() == "c");
    press({vt::key::tab});
    CHECK(selected() == "a");
    press({'2'});
    press({'9'});
    CHECK(selected() == "b");
}

TEST_CASE_FIXTURE(WithThree,
                  "a session that ends keeps its row and the selection, which keeps its place if that goes") {
    model.set_sessions({session("a", State::exited), session("b"), session("c")});
    CHECK(model.sessions().front().name == "a");
    CHECK(selected() == "a");
    model.set_sessions({session("b"), session("c")});
    CHECK(selected() == "b");
}

TEST_CASE_FIXTURE(WithThree, "a message about a stuck prompt goes when that session starts work with nothing held") {
    model.message = {"a: its prompt is stuck", true, "a"};
    auto held = session("a", State::busy);
    held.held_prompts = 1;
    model.set_sessions({held, session("b", State::busy)});
    CHECK(model.message);
    model.set_sessions({session("a", State::busy), session("b")});
    CHECK_FALSE(model.message);

    model.message = {"a: its prompt failed", true, "a"};
    model.set_sessions({session("a", State::busy)});
    CHECK(model.message);
}

TEST_CASE_FIXTURE(WithThree, "when a pane's session goes, keys do nothing until Esc") {
    model.enter_pane();
    model.set_sessions({session("b"), session("c")});
    for (const char32_t key : std::u32string(U"so that jXyq"))
        CHECK_FALSE(press({key}));
    CHECK_FALSE(press({vt::key::enter}));
    CHECK(selected() == "b");
    press({vt::key::escape});
    CHECK(press({'q'}));
}

TEST_CASE_FIXTURE(WithThree, "a confirmation applies to the session that it named, and only y confirms") {
    CHECK_FALSE(press({'X'}));
    CHECK_FALSE(press({vt::key::enter}));
    press({'X'});
    model.set_sessions({session("b"), session("c")});
    const auto intent = press({'y'});
    REQUIRE(intent);
    CHECK(intent->name == "remove");
    CHECK(intent->session->name == "a");
}

TEST_CASE_FIXTURE(DrawnModel, "a key that does not apply says why") {
    CHECK_FALSE(press({'v'}));
    CHECK(model.message->text == "there is no session yet; n starts one");
    model.set_sessions({session("a", State::exited)});
    CHECK_FALSE(press({'v'}));
    CHECK(model.message->text == "a has ended, so there is nothing to open");
    for (const char32_t key : std::u32string_view(U"fceias d5")) {
        CHECK_FALSE(press({key}));
        CHECK(model.message.value().error);
    }
}

TEST_CASE_FIXTURE(DrawnModel, "the queue is listed in its order, and only there does c cancel") {
    auto later = session("later", State::queued);
    auto sooner = session("sooner", State::queued);
    later.ticket = 7;
    sooner.ticket = 2;
    show({later, sooner, session("live")});
    CHECK_FALSE(type("c"));
    CHECK_FALSE(type("j\r"));
    CHECK(message() == "sooner is queued, so there is nothing to open yet");
    CHECK(type("c").value().session.value().name == "sooner");
}

TEST_CASE_FIXTURE(DrawnModel, "Q asks first") {
    CHECK_FALSE(type("Q\r"));
    CHECK(type("Qy").value().name == "close_all");
}

TEST_CASE_FIXTURE(DrawnModel, "each session keeps its tab, and no tab changes the size of the pane") {
    size = {182, 44};
    auto bridged = agent("sdk");
    bridged.transport = protocol::Transport::sdk;
    show({agent("api"), bridged});
    for (const auto* name : {"transcript", "diff", "agent files", "screen", "transcript", "diff"}) {
        type("t");
        CHECK(model.tab_of(*model.selected()).name == name);
        CHECK(arrange(model, size).tiles.at(0).inside.size == Size{120, 40});
    }
    CHECK(model.tab_of(bridged).name == tab::transcript);
    model.enter_pane();
    CHECK(model.tab_of(*model.selected()).name == tab::screen);
}

TEST_CASE_FIXTURE(DrawnModel, "n means the next match only while a search is kept") {
    show({session("a"), session("b")});
    CHECK_FALSE(type("/nq\r"));
    CHECK(model.search_text() == "nq");
    CHECK(type("n").value().name == action::next_match);
    press({vt::key::escape});
    CHECK(type("n").value().name == action::create);
    CHECK(type("/x\rjn").value().name == action::create);
}

TEST_CASE_FIXTURE(DrawnModel, "the create form offers a free name, is sent once, and Esc leaves it") {
    show({session("shell")});
    open_new_session_form(model, "shell", "~");
    CHECK(contains(screen(), "shell-2"));
    CHECK(type("api\t\tfix\r").value().name == "submit");
    CHECK_FALSE(type("x\r"));
    for (const auto* field : {"Name      api ", "Folder    ~ ", "Worktree  fix "})
        CHECK(contains(screen(), field));
    press({vt::key::escape});
    CHECK(model.at_list());
}

TEST_CASE_FIXTURE(DrawnModel, "a session that has started takes the selection, unless the user is busy with another") {
    show({asking("api", command("p1", "make"))});
    type(" ");
    model.add_started(session("first"));
    CHECK(model.selected()->name == "api");
    type(" ");
    model.add_started(session("second"));
    CHECK(model.selected()->name == "second");
}

TEST_CASE("a picker takes arrows, a number, or the start of a name") {
    const auto pick = [](std::u32string_view keys) {
        Model model;
        open_picker(model, {"Pick", {{"claude"}, {"codex"}, {"junie"}, {"shell"}}, KeyEffect::text, {"pick"}});
        std::optional<Intent> chosen;
        for (const char32_t key : keys)
            chosen = model.press({key});
        return chosen.value().text;
    };
    CHECK(pick(U"\r") == "claude");
    CHECK(pick(U"k\r") == "shell");
    CHECK(pick(U"2") == "codex");
    CHECK(pick(U"co\r") == "codex");
    CHECK(pick(U"j\r") == "junie");
    CHECK(pick(U"s\x7f\r") == "claude");
}

TEST_CASE("no key has two meanings, and no two actions have one name") {
    const KeyTable keys;
    for (const auto& each : keys.actions()) {
        CHECK(&keys.named(each.name) == &each);
        for (const auto key : each.keys)
            CHECK(keys.find(key, each.needs == Needs::search) == &each);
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
            for (int rows = 2; rows < 40; ++rows) {
                const auto arrangement = arrange(model, {columns, rows});
                REQUIRE(std::any_of(arrangement.rows.begin(), arrangement.rows.end(),
                                    [&](const auto& row) { return row.session == model.selected(); }));
                for (const auto& tile : arrangement.tiles)
                    REQUIRE((tile.frame.right() <= columns && tile.frame.bottom() < rows));
            }
        }
    }
}

TEST_CASE("a grid of too many sessions shows readable ones, a page at a time") {
    Model model;
    std::vector<SessionInfo> sessions(300);
    std::ranges::generate(sessions, [number = 0]() mutable { return session(std::to_string(number++)); });
    model.set_sessions(sessions);
    model.press({'g'});
    std::set<std::string> first_tiles;
    for (const auto& each : sessions) {
        model.select(each.id);
        const auto tiles = arrange(model, {180, 44}).tiles;
        REQUIRE(std::ranges::count(tiles, each.id, &Arrangement::Tile::session_id) == 1);
        for (const auto& tile : tiles)
            REQUIRE((tile.inside.size.columns >= 16 && tile.inside.size.rows >= 3));
        first_tiles.insert(tiles.front().session_id);
    }
    CHECK(first_tiles.size() <= 10);
}

TEST_CASE_FIXTURE(WithThree, "a prompt that comes back late never lands in the line of another session") {
    const auto first = *model.selected();
    open_prompt(model, *model.find("id-b"));
    CHECK_FALSE(return_prompt(model, first, "drop the tables"));
    model.leave_mode();
    CHECK_FALSE(return_prompt(model, first, "drop the tables"));
    CHECK(model.input.text().empty());
    open_prompt(model, first);
    model.press({vt::key::up});
    CHECK(model.input.take() == "drop the tables");
    CHECK(return_prompt(model, first, "again"));
    CHECK(model.input.text() == "again");
}
