#include "fake_runtime.hpp"
#include "runtime/sessions/sessions.hpp"
#include "runtime/settings/current_catalog.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

using namespace muntin;
using namespace muntin::runtime;

namespace {

struct FakeLink : Link {
    std::optional<pid_t> pid() const override { return 7; }
    std::optional<Size> size() const override { return Size{80, 24}; }
    std::vector<ProcessInfo> foreground() const override { return {{.pid = 7}}; }
    void observe(std::optional<Observer>) override {}
    void refresh() override {}
    protocol::Contents read(bool) override { return {}; }
    protocol::Typed type(protocol::Type) override { return protocol::Typed::written; }
};

} // namespace

TEST_CASE_FIXTURE(FakeRuntime, "an agent is told its size once more if its screen cannot be read after a resize") {
    start("api");
    auto& terminal = terminals["api"];
    const auto show_smaller = [&](std::string_view text) {
        terminal.screen = vt::replay_capture(text, {50, 16}).image();
        terminal.observer->on_screen(terminal.screen, terminal.keystrokes);
        pass(3s);
    };
    terminal.show("garbled");
    pass(3s);
    show_smaller(FakeTerminal::at_prompt);
    CHECK(sizes_repeated == 0);
    show_smaller("garbled");
    CHECK(sizes_repeated == 1);
    pass(10s);
    show_smaller("still garbled");
    CHECK(sizes_repeated == 1);
}

TEST_CASE("what a link and the process table tell of a session is announced and saved, with nobody asking for that") {
    const test::Scratch scratch;
    const protocol::Home home{scratch.path(), scratch.path() / "state"};
    home.prepare();
    Store store(home);
    const CurrentCatalog catalog(home.agent_rules_folder());
    Link::Handlers host;
    const auto make_link = [&](const SessionRecord&, Link::Handlers handlers) {
        host = std::move(handlers);
        return std::make_unique<FakeLink>();
    };
    Sessions sessions(store, catalog.get(), make_link,
                      {.info = [](pid_t) { return std::nullopt; },
                       .arguments = [](pid_t) { return std::vector<std::string>{"codex"}; }});
    const auto session =
        sessions.start({{.id = "abcdefghij", .name = "api", .cwd = "/"}, {"abcdefghij"}}, std::nullopt);

    host.on_status();
    CHECK(session->announced().agent == "codex");
    CHECK(store.sessions().at(0).agent == "codex");
    host.on_end(std::nullopt, std::nullopt);
    CHECK(session->announced().interrupted);
    CHECK(store.sessions().at(0).life.ended());
}
