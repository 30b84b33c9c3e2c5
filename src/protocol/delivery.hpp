#pragma once

#include "protocol/json.hpp"

namespace muntin::protocol {

// What came of asking the gate to type.
struct Delivery {
    enum class Outcome {
        // The agent was seen to take it.
        delivered,
        // The runtime holds it until the agent is ready.
        queued,
        // It did not reach the agent.
        refused,
        // It was typed, but the agent was not seen to take it. It is never typed again.
        uncertain,
    };

    Outcome outcome = Outcome::delivered;
    std::string reason;

    // Throws if it was refused or is uncertain.
    void check() const;
};

std::string_view name_of(Delivery::Outcome outcome);
Delivery::Outcome outcome_named(std::string_view name);

json::value to_json(const Delivery& delivery);
Delivery delivery_from(const json::value& value);

} // namespace muntin::protocol
