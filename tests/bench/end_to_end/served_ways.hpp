#pragma once

#include "bench/end_to_end/ways.hpp"

// Each starts its server, and keeps one connection to it.
namespace muntin::bench {

std::unique_ptr<Way> http_into(const Stage& stage);
std::unique_ptr<Way> mcp_into(const Stage& stage);
// Commands on another machine, which has the stage as its remote.
std::unique_ptr<Way> ssh_into(const Stage& stage);

} // namespace muntin::bench
