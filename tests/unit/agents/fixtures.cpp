#include "fixtures.hpp"

#include "agents/capture.hpp"
#include "support/locations.hpp"
#include "vt/line_text.hpp"

namespace muntin::agents::fixtures {

const Agent& agent(std::string_view name) {
    static const auto catalog = Catalog::load("/nonexistent");
    return catalog.at(name);
}

Path file(const Path& relative) {
    return test::test_file("data/agents" / relative);
}

vt::ScreenImage capture(const std::string& agent_name, const std::string& name) {
    return screen_from_capture(read_file(file(agent_name + "/screens/" + name + ".ansi")),
                               parse_size(name.substr(name.rfind('-') + 1)));
}

vt::ScreenImage altered(const std::string& agent_name, const std::string& name, const std::string& from,
                        const std::string& to) {
    auto text = plain_text(capture(agent_name, name));
    return screen_from_capture(text.replace(text.find(from), from.size(), to));
}

std::string plain_text(const vt::ScreenImage& screen) {
    return vt::to_text(screen.rows, vt::Markup::plain, vt::Wrapping::keep_rows);
}

std::string hook_payload(const std::string& name) {
    return read_file(file("claude/hooks/" + name + ".json"));
}

} // namespace muntin::agents::fixtures
