#pragma once

#include "agents/catalog.hpp"
#include "protocol/home.hpp"

namespace muntin::config {

// The settings that the built-in rules guard but cannot know by name: muntin's own, and those of each agent.
std::vector<Path> guarded_files(const Path& config_file, const protocol::Home& home, const agents::Catalog& catalog);

} // namespace muntin::config
