#include "base/format.hpp"
#include "base/scope_exit.hpp"
#include "support/locations.hpp"
#include "unit/ui/drawn_model.hpp"

#include <random>

using namespace muntin;
using namespace muntin::ui;
using namespace muntin::test;
using protocol::SessionInfo;
using protocol::State;

namespace {

constexpr std::int64_t noon = 1'800'014'400;

SessionInfo at_work(const std::string& project, const std::string& name, const std::string& profile, State state,
                    int minutes, const std::string& title, const std::string& activity, int added = 0,
                    int removed = 0) {
    auto info = agent(name, state);
    info.agent = profile;
    info.repository = "/src/" + project;
    info.state_since = noon - 60L * minutes;
    info.title = AgentText(title);
    info.activity = AgentText(activity);
    info.changes = {added > 0 ? 2 : 0, added, removed};
    return info;
}

std::vector<SessionInfo> twelve_agents() {
    std::vector all{
        at_work("shop", "vat", "codex", State::blocked, 0, "Add VAT to the cart", "", 310, 12),
        at_work("shop", "login-redirect", "claude", State::ready, 3, "Fix the login redirect",
                "Fixed the redirect and added a test.", 42, 7),
        at_work("docs-site", "search", "claude", State::busy, 6, "Add search to the docs", "Running npm test", 88),
        at_work("shop", "claude-2", "claude", State::busy, 14, "注文履歴のページに絞り込みと並べ替えを追加してください",
                "Editing src/注文/履歴.tsx", 1204, 377),
        at_work("billing", "schema", "claude", State::blocked, 3, "Split the invoices table", ""),
        at_work("billing", "retry-webhooks-that-time-out-with-backoff", "claude", State::ready, 75,
                "Retry the webhooks that time out, with exponential backoff and a limit, and tell the merchant by "
                "mail when the last attempt has failed too",
                "All 214 tests pass.", 156, 31),
        at_work("billing", "pdf", "gemini", State::error, 9, "Render invoices as PDF", "API Error: 529 Overloaded"),
        at_work("docs-site", "links", "claude", State::queued, 1, "Mend the broken links", ""),
        at_work("shop", "flaky", "claude", State::stalled, 22, "Find why checkout_test is flaky", "Running pytest -x"),
        at_work("docs-site", "dark-mode", "opencode", State::ready, 12, "Add a dark mode", "Shall I go on?", 64, 9),
        at_work("billing", "spike", "claude", State::exited, 3000, "Try the new tax API", ""),
        at_work("shop", "images", "claude", State::busy, 0, "Load images lazily", "Reading src/Gallery.tsx")};
    all[0].dialog = command("p41", "npm install stripe");
    all[0].dialog->since = noon - 12;
    all[1].check = protocol::CheckState::passed;
    all[1].unread = 1;
    all[1].cost_usd = 4.1;
    all[1].quota = {{"five_hour", 62, noon + 3L * 3600}, {"seven_day", 20, noon + 300'000}};
    all[2].pane = {"tmux", "%7"};
    all[3].yolo = true;
    all[4].dialog =
        questions("p42", {question("Which checks?", {"Lint", "Types"}, true), question("Where?", {"Here"})});
    all[4].dialog->since = noon - 200;
    all[5].conflicts = true;
    all[7].held_prompts = 1;
    all[9].check = protocol::CheckState::failed;
    all[10].resumable = all[10].interrupted = true;
    return all;
}

struct Twelve : DrawnModel {
    std::vector<SessionInfo> all = twelve_agents();

    Twelve() {
        model.multiplexer = "tmux";
        model.wall_time = noon;
        show(all);
    }

    // Returns where each session's own row is, and its number.
    std::map<std::string, std::pair<int, std::optional<std::size_t>>> places() const {
        std::map<std::string, std::pair<int, std::optional<std::size_t>>> found;
        for (const auto& row : arrange(model, size).rows) {
            if (row.kind == Arrangement::ListRow::Kind::session)
                found[row.session->id] = {row.area.origin.row, model.numbers.position_of(*row.session)};
        }
        return found;
    }
};

} // namespace

TEST_CASE_FIXTURE(Twelve, "the dashboard and the sidebar look as their golden screens do") {
    const auto zone = variable(own_environment(), "TZ");
    const ScopeExit restore([&] {
        zone ? ::setenv("TZ", zone->c_str(), 1) : ::unsetenv("TZ");
        ::tzset();
    });
    ::setenv("TZ", "UTC", 1);
    ::tzset();
    for (const Size each : {Size{30, 50}, {40, 12}, {50, 30}, {80, 24}, {120, 40}, {200, 50}}) {
        size = each;
        model.sidebar = size.columns == 30;
        std::string screens;
        for (const auto* keys : {"1", "2", "9 2", "2m3meadd tests", ":ret"}) {
            type(keys);
            screens += screen() + '\n';
            press(escape_key);
            press(escape_key);
        }
        open_new_session_form(model, "mock", "~/project");
        screens += screen();
        press(escape_key);
        check_golden("dashboard/" + to_string(size) + ".txt", screens);
    }
}

TEST_CASE_FIXTURE(Twelve, "no change of state, and no request that comes or goes, moves a row or renumbers one") {
    std::mt19937 random(17);
    for (const Size each : {Size{50, 30}, {80, 14}, {80, 24}, {120, 40}}) {
        size = each;
        type("5");
        const auto before = places();
        for (int round = 0; round < 100; ++round) {
            auto& changed = all[random() % all.size()];
            changed.state = static_cast<State>(random() % (static_cast<int>(State::unreachable) + 1));
            changed.dialog = changed.state == State::blocked ? std::optional(command("p9", "make")) : std::nullopt;
            std::shuffle(all.begin(), all.end(), random);
            auto listed = all;
            if (random() % 2 == 0)
                listed.push_back(protocol::row_for({.id = "p7", .kind = protocol::ProposalKind::request}));
            model.numbers.give_out(listed);
            model.set_sessions(listed);
            REQUIRE(places() == before);
        }
    }
}

TEST_CASE("whatever happens to other sessions, the selection stays, and each key does the same to the same session") {
    const auto outcome = [](Twelve& desk, vt::KeyEvent key) {
        const auto intent = desk.press(key).value_or(Intent());
        auto text = formatted("{} {} at {} {}", intent.name, names_in(intent.sessions), desk.model.selected_id(),
                              desk.model.mode().question());
        const auto& mode = desk.model.mode();
        return text + typeid(mode).name() + std::to_string(desk.model.marked().size());
    };
    std::vector<vt::KeyEvent> keys;
    for (char32_t digit = '1'; digit <= '9'; ++digit)
        keys.push_back({digit});
    // These two go to the next row, whichever that is now.
    for (const KeyTable table; const auto& each : table.actions()) {
        if (each.name != action::next && each.name != action::previous)
            keys.push_back(each.keys.at(0));
    }
    std::mt19937 random(17);
    for (std::size_t round = 0; round < 4 * keys.size(); ++round) {
        Twelve quiet;
        Twelve eventful;
        const vt::KeyEvent number{static_cast<char32_t>('1' + random() % 9)};
        quiet.press(number);
        eventful.press(number);
        auto& all = eventful.all;
        for (int event = 0; event < 5; ++event) {
            const auto name = formatted("late-{}", event);
            if (random() % 2 == 0)
                all.push_back(at_work(random() % 2 == 0 ? "shop" : name, name, "claude", State::busy, 0, "", ""));
            else if (random() % 2 == 0)
                all.push_back(protocol::row_for({.id = name, .kind = protocol::ProposalKind::request, .since = noon}));
            if (auto& other = all[random() % all.size()];
                other.id != eventful.model.selected_id() && other.live() && !other.dialog) {
                other.state = State::blocked;
                other.dialog = command(name, "git push --force");
                other.dialog->since = noon;
            }
            std::shuffle(all.begin(), all.end(), random);
            eventful.show(all);
        }
        const auto key = keys[round % keys.size()];
        CAPTURE(key_label(key));
        REQUIRE(outcome(eventful, key) == outcome(quiet, key));
    }
}

TEST_CASE_FIXTURE(Twelve, "a row tells of a landing, a pull request and a turn that a restart cut off") {
    size = {200, 50};
    all[1].session_id = {"login"};
    model.landings[all[1].session_id] = "running its check";
    all[5].pull_request = {.number = 7, .checks = protocol::CheckState::failed};
    all[9].cut_off = true;
    show(all);
    for (const auto* text : {"landing    running its check", "PR #7 failed", "cut off    A restart ended its turn"})
        CHECK_MESSAGE(contains(screen(), text), text);
    CHECK(contains(screen(), "2 to review · 1 failed · 2 cut off"));
}

TEST_CASE_FIXTURE(Twelve, "a session that arrives in an earlier project takes no other's number or selection") {
    type("7");
    const auto seventh = model.selected()->name;
    all.insert(all.begin(), at_work("shop", "late", "claude", State::busy, 0, "", ""));
    show(all);
    CHECK(model.selected()->name == seventh);
    type("17");
    CHECK(model.selected()->name == seventh);
}

TEST_CASE_FIXTURE(Twelve, "rivals in a race can be told apart in a sidebar") {
    all.clear();
    for (const std::string agent : {"claude", "codex"}) {
        all.push_back(at_work("shop", "fix-the-login-redirect-" + agent, agent, State::busy, 0, "", ""));
        all.back().race = "one";
    }
    show(all);
    model.sidebar = true;
    size = {30, 50};
    for (const auto* row : {"…claude", "…redirect-codex"})
        CHECK_MESSAGE(contains(screen(), row), screen());
}

TEST_CASE_FIXTURE(Twelve, "a list that is too long names the project of its top row, and counts what is out of sight") {
    size = {80, 12};
    for (std::size_t step = 0; step < all.size(); ++step, type("j")) {
        int counted = static_cast<int>(places().size());
        for (const auto& row : arrange(model, size).rows) {
            for (const auto word :
                 split(row.kind == Arrangement::ListRow::Kind::more ? std::string_view(row.text) : "", ' '))
                counted += parse_number<int>(word).value_or(0);
        }
        CHECK(counted == 12);
        CHECK(places().contains(model.selected_id()));
    }
    type("4");
    CHECK(contains(screen(), "─ shop ─"));
}

TEST_CASE_FIXTURE(Twelve, "two repositories with one name are told apart") {
    all[0].repository = "/forks/shop";
    size = {120, 40};
    show(all);
    CHECK(contains(screen(), "─ /forks/shop ─"));
    CHECK(contains(screen(), "─ /src/shop ─"));
}

TEST_CASE_FIXTURE(DrawnModel, "the dashboard wakes only when an age that is in sight changes") {
    const auto next = [&] { return next_change_of_age(model, arrange(model, size)); };
    auto shell = session("shell");
    shell.state_since = 0;
    show({shell});
    CHECK_FALSE(next());

    auto busy = agent("api", State::busy);
    busy.state_since = 0;
    model.wall_time = 5;
    show({busy});
    CHECK(next() == 60);
    model.wall_time = 3700;
    CHECK(next() == 7200);
    model.wall_time = 5;
    show({asking("api", command("p1", "make"))});
    CHECK(next() == 6);

    std::vector<SessionInfo> many;
    many.reserve(41);
    for (int number = 0; number < 40; ++number)
        many.push_back(session(std::to_string(number)));
    busy.name = busy.id = "last";
    many.push_back(busy);
    show(many);
    CHECK_FALSE(next());
}
