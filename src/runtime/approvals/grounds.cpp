#include "runtime/approvals/grounds.hpp"

#include "base/format.hpp"

namespace muntin::runtime {
namespace {

// An agent that is turned down more often than this in one turn is probably trying to work round it.
constexpr int most_denials_in_turn = 3;

approval::Decision strictest_decision(const Grounds& grounds, bool yolo) {
    std::optional<approval::Decision> strictest;
    for (const auto& request : grounds.requests) {
        if (auto decision = grounds.rules.decide(request, yolo); !strictest || decision.action > strictest->action)
            strictest = std::move(decision);
    }
    return strictest.value();
}

Ruling attended_ruling(const Grounds& grounds) {
    Ruling ruling{strictest_decision(grounds, false)};
    if (ruling.action == approval::Action::deny)
        return ruling;
    if (grounds.withholds_approval)
        return {{approval::Action::ask, "nothing is approved under --no-yolo"}};
    // The mistake may be in the very rule that would have stopped this.
    if (grounds.config_problem)
        return {{approval::Action::ask,
                 "nothing is allowed by itself while the config is wrong: " + *grounds.config_problem}};
    if (ruling.action == approval::Action::allow)
        return ruling;
    if (grounds.allowed_for_session)
        return {{approval::Action::allow, "it was allowed for this session"}};
    if (grounds.yolo == Yolo::Mode::off)
        return ruling;
    // The rules have more to say of a request that is cropped.
    if (grounds.beyond_yolo && !grounds.requests.front().cropped)
        return {{approval::Action::ask, *grounds.beyond_yolo}, "yolo"};
    return {strictest_decision(grounds, true), "yolo"};
}

} // namespace

Ruling Grounds::judge() const {
    auto ruling = attended_ruling(*this);
    if (yolo != Yolo::Mode::unattended || ruling.action == approval::Action::allow || config_problem)
        return ruling;
    if (denials_in_turn >= most_denials_in_turn) {
        if (ruling.action == approval::Action::ask)
            ruling.reason = formatted("{} steps have been denied in this turn, and {}", denials_in_turn, ruling.reason);
        return ruling;
    }
    ruling.action = approval::Action::deny;
    ruling.unattended = true;
    return ruling;
}

} // namespace muntin::runtime
