#pragma once

#include "host/client.hpp"

namespace muntin::host {

// Decides the size of the screen.
struct Seat {
    std::optional<Size> pinned;
    Size resting{120, 40};

    // The size of the seated viewer that was used last; or else the pinned one; or else that of a viewer that only
    // watches, or the resting one, which are kept from being too small.
    Size size(const Clients& clients) const;
};

} // namespace muntin::host
