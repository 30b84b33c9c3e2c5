#pragma once

#include "approval/effects.hpp"
#include "base/files.hpp"

#include <optional>

// The built-in ask rules, which hazards.json lists.
namespace muntin::approval {

struct Hazard {
    std::string name;
    // Yolo looks into it, instead of asking at once.
    bool inspected = false;
};

// `all` is every run of the same command line. One that is not inspected comes before any that is.
std::optional<Hazard> hazard_of_run(const Effects::Run& run, const std::vector<Effects::Run>& all);

bool changes_what_runs(std::string_view variable);

// Whether a program and its arguments could type at another terminal, or answer for the user.
bool may_answer_dialog(std::string_view command);

// A file in the workspace is named from there, so that the folders above it do not count.
std::optional<std::string> hazard_of_write(const Path& file);

} // namespace muntin::approval
