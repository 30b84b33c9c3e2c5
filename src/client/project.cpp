#include "client/project.hpp"

#include "base/format.hpp"
#include "client/landing/task_site.hpp"
#include "client/session_environment.hpp"
#include "client/task_ports.hpp"
#include "git/task_record.hpp"

namespace muntin::client {

Path project_folder_of(const Path& folder) {
    return git::main_checkout_of(folder);
}

config::Config project_config(Context& context, const Path& folder) {
    return context.config_from(context.options().config_file, project_folder_of(folder));
}

bool may_have_key(const std::string& text, std::string_view key) {
    bool has_key = true;
    if_possible([&] { has_key = JsonNode::parse(text, "muntin.json").find(key).has_value(); });
    return has_key;
}

std::optional<std::string> ignored_setting(Context& context, const Path& folder, std::string_view key) {
    const auto file = config::ProjectFile::in(project_folder_of(folder));
    return file && may_have_key(file->text, key) ? file->why_not_trusted(context.home().trust_folder()) : std::nullopt;
}

Environment task_variables(const Context& context, const Path& folder) {
    const auto task = git::find_task(folder);
    if (!task)
        return {};
    Environment variables{
        {"MUNTIN_REPOSITORY", task->repository}, {"MUNTIN_WORKTREE", task->worktree}, {"MUNTIN_BRANCH", task->branch}};
    if (task->base)
        variables["MUNTIN_BASE"] = *task->base;
    // Nothing is written about a worktree of the user's own merely because a session runs in it.
    if (task->port || task->made_worktree)
        variables["MUNTIN_PORT"] = std::to_string(claim_ports(context.home(), *task));
    return variables;
}

Environment environment_in(const Context& context, const Path& folder) {
    auto environment = without_caller(own_environment());
    environment["PWD"] = folder;
    // A relative one would name another folder from where the program runs.
    if (const auto home = variable(environment, "MUNTIN_HOME"))
        environment["MUNTIN_HOME"] = std::filesystem::absolute(*home);
    if (context.options().restricted)
        environment[std::string(restricted_variable)] = "1";
    // The caller may be in another task.
    for (const auto name : task_variable_names)
        environment.erase(std::string(name));
    environment.merge(task_variables(context, folder));
    return environment;
}

Path existing_folder_of(const protocol::SessionInfo& session) {
    require_not_in_trash(session);
    if (session.worktree)
        git::require_not_replaced(session.worktree->path, session.worktree->id);
    if (std::error_code missing; !std::filesystem::is_directory(session.cwd, missing))
        throw Error(formatted("the folder of '{}', {}, is not there", session.name, quoted_path(session.cwd)));
    return session.cwd;
}

} // namespace muntin::client
