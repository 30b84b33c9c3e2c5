#include "host/seat.hpp"

namespace muntin::host {

Size Seat::size(const Clients& clients) const {
    std::optional<Size> watched;
    for (const auto& client : clients) {
        if (client.seated)
            return client.view->size;
        if (client.view && !watched)
            watched = client.view->size;
    }
    const Size wanted = watched.value_or(resting);
    return pinned.value_or(Size{std::max(wanted.columns, protocol::smallest_unseated.columns),
                                std::max(wanted.rows, protocol::smallest_unseated.rows)});
}

} // namespace muntin::host
