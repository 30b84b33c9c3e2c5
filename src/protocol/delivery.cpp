#include "protocol/delivery.hpp"

#include "protocol/names.hpp"

#include <array>

namespace muntin::protocol {
namespace {

constexpr std::array<std::string_view, 4> outcome_names{"delivered", "queued", "refused", "uncertain"};

} // namespace

void Delivery::check() const {
    if (outcome == Outcome::refused || outcome == Outcome::uncertain)
        throw Error(outcome == Outcome::refused ? ExitCode::refused : ExitCode::failed,
                    std::string(name_of(outcome)) + ": " + reason);
}

std::string_view name_of(Delivery::Outcome outcome) {
    return outcome_names.at(static_cast<std::size_t>(outcome));
}

Delivery::Outcome outcome_named(std::string_view name) {
    return value_named<Delivery::Outcome>(outcome_names, name);
}

json::value to_json(const Delivery& delivery) {
    return json::object{{"outcome", name_of(delivery.outcome)},
                        {"reason", delivery.reason.empty() ? nullptr : to_json(delivery.reason)}};
}

Delivery delivery_from(const json::value& value) {
    const Fields fields(value);
    return {outcome_named(fields.required_text("outcome")), fields.text("reason").value_or("")};
}

} // namespace muntin::protocol
