#pragma once

#include "approval/yolo/inspection.hpp"

namespace muntin::approval {

// Where a program that is named without a path comes from.
enum class Source {
    // The machine, unless the project has installed one of that name.
    search_path,
    // The project's dependencies, as after `uv run` or `python -m`.
    project,
};

// Inspects the program that `words` start, with the caller's folder, variables and input. Returns what it prints.
std::string launch(const Call& caller, const Arguments& words, Source source = Source::search_path);

// Programs whose arguments take code to understand. Each source file here has a table of them, and programs.json
// describes the others.
struct Handler {
    // Separated by spaces.
    std::string_view names;
    void (*inspect)(Call& call);
};

using Handlers = std::vector<Handler>;

Handlers container_handlers();
Handlers database_handlers();
Handlers file_handlers();
Handlers forge_handlers();
Handlers git_handlers();
Handlers interpreter_handlers();
Handlers network_handlers();
Handlers process_handlers();
Handlers search_handlers();
Handlers task_handlers();
Handlers text_handlers();

bool is_known_program(std::string_view name);

// Inspects a call by its entry in programs.json. Returns false if it has none.
bool inspect_listed_program(Call& original);

// For a program that does its work in the current folder, and on whatever its arguments name.
void check_project_work(const Call& call, const Arguments& arguments);

// Puts the name in place of each {}, as find and xargs do.
Arguments with_name_filled_in(Arguments command, const std::string& name);

// Notes it if an argument is not known, since that could be any option. Returns whether all are known.
bool require_known(const Call& call, const Arguments& arguments);

} // namespace muntin::approval
