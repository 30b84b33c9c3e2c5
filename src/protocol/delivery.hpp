#pragma once

#include "protocol/shape.hpp"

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

    static constexpr std::array null_when_empty{"reason"};

    // Throws if it was refused or is uncertain.
    void check() const;
};
BOOST_DESCRIBE_ENUM(Delivery::Outcome, delivered, queued, refused, uncertain)
BOOST_DESCRIBE_STRUCT(Delivery, (), (outcome, reason))

} // namespace muntin::protocol
