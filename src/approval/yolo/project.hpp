#pragma once

#include "approval/yolo/inspection.hpp"

// The project's own code: its scripts, tasks and dependencies. They are ordinary work, unless their name or their
// text shows otherwise.
namespace muntin::approval {

enum class Language { any, shell, other };

// For a script, task or subcommand whose name is all that there is to go by, such as `deploy:prod`.
void check_task_name(const Call& call, const std::string& name);
void check_own_arguments(const Call& call, const Arguments& arguments);
bool is_project_dependency(const Call& call, const std::string& name);

void check_script_file(const Call& call, const std::string& name, Language language, const Arguments& arguments);
// `command` is the name of a script in package.json, and its arguments.
void check_package_script(const Call& call, const Arguments& command);

// Looks into shell text that the project keeps under this name, and returns what cannot be seen in it.
std::string check_project_shell_text(const Call& call, const std::string& name, const std::string& text);

// For code in any language but the shell's.
void check_code(const Call& call, const std::string& code, const Arguments& arguments = {});

// For a migration, which goes to the database that the project's settings name.
void check_database_is_local(const Call& call);

} // namespace muntin::approval
