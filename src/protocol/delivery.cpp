#include "protocol/delivery.hpp"

namespace muntin::protocol {

void Delivery::check() const {
    if (outcome == Outcome::refused || outcome == Outcome::uncertain)
        throw Error(outcome == Outcome::refused ? ExitCode::refused : ExitCode::failed,
                    std::string(name_of(outcome)) + ": " + reason);
}

} // namespace muntin::protocol
