#pragma once

#include "approval/expression.hpp"

// What yolo knows of programs and names, from the two data files beside this one. Each part is compiled on first use.
namespace muntin::approval {

// An expression from patterns.json.
const Expression& pattern(std::string_view name);

// An entry of programs.json, which explains the fields.
struct Program {
    // In the order in which they are tried.
    enum class Role { asks, carries, downloads, prints, reads, migrates, installs, edits, works, tasks, scripts, runs };

    std::vector<std::pair<Role, Expression>> roles;
    std::optional<Expression> never;
    std::optional<Expression> labels;
    std::string why;
    std::string values;
    std::string inputs;
    std::string outputs;
    std::string folders;
    std::string code;

    std::string valued() const { return values + ' ' + inputs + ' ' + outputs + ' ' + folders + ' ' + code; }
};

const Program* find_program_entry(std::string_view name);

} // namespace muntin::approval
