#pragma once

#include "agents/catalog.hpp"
#include "vt/screen_image.hpp"

namespace muntin::agents::fixtures {

const Agent& agent(std::string_view name);

// A file under tests/data/agents.
Path file(const Path& relative);

// A capture of the real program, named "LABEL--what--WxH", without its title.
vt::ScreenImage capture(const std::string& agent_name, const std::string& name);

// The capture with the first `from` in its text replaced, and no styles.
vt::ScreenImage altered(const std::string& agent_name, const std::string& name, const std::string& from,
                        const std::string& to);

std::string plain_text(const vt::ScreenImage& screen);

std::string hook_payload(const std::string& name);

} // namespace muntin::agents::fixtures
