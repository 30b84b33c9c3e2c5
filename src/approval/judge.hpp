#pragma once

#include "approval/expression.hpp"
#include "approval/rules.hpp"

namespace muntin::approval {

struct Rule {
    std::string name;
    Action action;
    std::optional<std::string> tool;
    Expression match;
    // It lifts the built-in rules from what it allows.
    bool overrides = false;
};

using RuleList = std::vector<std::shared_ptr<const Rule>>;

Decision judge(const RuleList& rules, const Request& request, bool yolo);

} // namespace muntin::approval
