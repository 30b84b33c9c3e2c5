#include "agents/tracker.hpp"

#include "agents/json_view.hpp"
#include "fixtures.hpp"
#include "support/locations.hpp"
#include "vt/terminal.hpp"

#include <doctest/doctest.h>

namespace muntin::agents {
namespace {

// The states that a tracker goes through as it watches a recording of the real program, and then its count of turns.
// A dialog is named by its kind, once it may be answered.
std::string story_of(const std::string& agent, const std::string& recording) {
    const auto cast = read_file(test::test_file("data/casts/" + agent + "--" + recording + ".cast"));
    const auto lines = lines_of(cast);
    const auto header = JsonView::parse(lines.front());
    vt::Terminal terminal(parse_size(header["width"].serialized() + 'x' + header["height"].serialized()));
    Tracker tracker(fixtures::agent(agent));

    std::vector<std::string> story;
    const auto note = [&] {
        const auto& reading = tracker.reading();
        const std::string word(reading.dialog ? to_string(reading.dialog->kind) : to_string(reading.state));
        if (word != "unknown" && !(reading.dialog && tracker.why_not_answer()) &&
            (story.empty() || story.back() != word))
            story.push_back(word);
    };
    const auto wake_until = [&](Tracker::Time time) {
        while (tracker.wake_time() && *tracker.wake_time() <= time) {
            tracker.wake(*tracker.wake_time());
            note();
        }
    };
    for (const auto line : std::span(lines).subspan(1)) {
        const auto event = JsonView::parse(line).items();
        const Tracker::Time now(std::chrono::milliseconds(static_cast<int>(event.at(0).number().value() * 1000)));
        wake_until(now);
        if (event.at(1) == "r")
            terminal.resize(parse_size(event.at(2).text()));
        if (event.at(1) == "o")
            terminal.feed(event.at(2).text());
        if (!terminal.synchronizing())
            tracker.see(terminal.image(), now);
        for (const auto& notice : terminal.take_notices()) {
            if (notice.kind == vt::Notice::Kind::status_report)
                tracker.hear_status(notice.text, now);
        }
        note();
    }
    wake_until(Tracker::Time::max());
    return join(story, " ") + ' ' + std::to_string(tracker.turns_ended());
}

TEST_CASE("a recorded session is followed from its start to its last turn, with no false end") {
    CHECK(story_of("claude", "status-osc7501-80x24") ==
          "starting ready busy permission busy ready busy question ready busy ready busy error busy plan busy ready 5");
    CHECK(story_of("claude", "long-stream-120x40") == "starting ready busy ready 1");
    CHECK(story_of("claude", "dialogs-resize-80x24") ==
          "starting ready busy permission busy ready busy permission busy ready busy question busy ready 3");
    CHECK(story_of("claude", "inline-renderer-80x24") == "starting ready busy ready busy permission busy ready 2");
    // Its title spins for a moment at start-up, which is no turn.
    CHECK(story_of("codex", "long-reply") == "starting ready busy ready busy ready 1");
    CHECK(story_of("codex", "long-reply-inline") == "starting ready busy ready busy ready 1");
    CHECK(story_of("gemini", "permission-and-long-reply") ==
          "starting ready busy ready busy permission busy ready busy error ready busy ready 4");
    CHECK(story_of("opencode", "permission-and-error") ==
          "starting ready busy ready busy permission busy ready busy error 3");
    CHECK(story_of("pi", "long-reply") == "ready busy ready 1");
}

} // namespace
} // namespace muntin::agents
