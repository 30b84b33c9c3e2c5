#pragma once

#include "approval/rules.hpp"
#include "runtime/approvals/yolo.hpp"

namespace muntin::runtime {

struct Ruling : approval::Decision {
    // Who the record says answered.
    std::string by = "rule";
    // It is a denial after which the agent should go on without that step.
    bool unattended = false;
};

// All that the ruling on one permission depends on, apart from the disk. It is a copy, so it can be judged while the
// session changes, and the ruling holds for as long as the session's grounds are equal to it.
struct Grounds {
    std::string proposal;
    // One for each file or address that it names.
    std::vector<approval::Request> requests;
    approval::Rules rules;
    Yolo::Mode yolo = Yolo::Mode::off;
    bool withholds_approval = false;
    bool allowed_for_session = false;
    std::optional<std::string> config_problem;
    // Why yolo may not allow it, whatever the rules find.
    std::optional<std::string> beyond_yolo;
    int denials_in_turn = 0;

    // May wait for git, so it must be called from a task.
    Ruling judge() const;
    bool operator==(const Grounds&) const = default;
};

} // namespace muntin::runtime
