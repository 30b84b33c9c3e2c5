#pragma once

#include "protocol/json.hpp"

// The values, other than plain ones, that many operations take.
namespace muntin::protocol {

// A session by its name, or a pane that a client has resolved. Only a client can, since that depends on its
// environment.
struct Target {
    Target() = default;
    Target(std::string its_name) : name(std::move(its_name)) {}
    Target(adapters::PaneAddress its_pane) : pane(std::move(its_pane)) {}

    std::string name;
    std::optional<adapters::PaneAddress> pane;
};

// Never negative.
struct Seconds {
    double count = 0;
};

using Timeout = std::optional<Seconds>;

// How long the caller's command has been running. It is a span, since the caller may have another machine's clock.
struct Elapsed {
    std::int64_t milliseconds = 0;
};

// The multiplexers that the client can reach.
using Servers = std::vector<adapters::Server>;

// The result of an operation that has none.
struct Nothing {};

} // namespace muntin::protocol
