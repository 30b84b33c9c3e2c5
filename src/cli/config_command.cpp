#include "cli/config_command.hpp"

#include "base/editor.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "protocol/names.hpp"
#include "ui/appearance.hpp"

#include <unistd.h>

#include <array>

namespace muntin::cli {
namespace {

using protocol::to_json;

enum class Verb { check, edit, trust, schema };
constexpr std::array<std::string_view, 4> verb_names{"check", "edit", "trust", "schema"};

constexpr std::string_view first_config = R"({
  // "max_live": 4,
  "profiles": {
    // "reviewer": {"agent": "claude", "args": ["--model", "opus"]},
  }
}
)";

// Reading it runs nothing, so it can be checked before it is trusted.
void check_project(client::Context& context, const config::ProjectFile& project) {
    ui::check_appearance(config::load(std::nullopt, context.catalog(), own_environment(), project));
}

void check(const Invocation& invocation) {
    auto& context = invocation.context;
    const auto& config = context.config();
    ui::check_appearance(config);
    if (const auto& problems = context.catalog().problems(); !problems.empty())
        throw Error(ExitCode::bad_usage, problems.front());
    std::error_code ignored;
    if (const auto project = config::ProjectFile::in(".");
        project && !std::filesystem::equivalent(project->path, context.config_file(), ignored))
        check_project(context, *project);

    std::vector<std::string> profiles;
    profiles.reserve(config.profiles.size());
    for (const auto& profile : config.profiles)
        profiles.push_back(profile.name);
    auto text = formatted("no mistakes; the profiles are: {}\n", printable(join(profiles, ", ")));
    for (const auto& notice : config.notices)
        text += notice + '\n';
    invocation.print(json::object{{"profiles", to_json(profiles)},
                                  {"max_live", to_json(config.max_live)},
                                  {"notices", to_json(config.notices)}},
                     text);
}

void edit(const Invocation& invocation) {
    auto& context = invocation.context;
    // The config holds the rules, and the profiles that grant an operator's access.
    if (!context.options().unmanaged || context.runtime().connect_if_running())
        context.runtime().call("require-operator", {{"action", "config edit"}});
    const auto file = std::filesystem::absolute(context.config_file());
    if (!std::filesystem::exists(file)) {
        std::filesystem::create_directories(file.parent_path());
        write_file(file, first_config);
    }
    run_editor(file);
    check(invocation);
    if (context.runtime().connect_if_running())
        context.runtime().call("reconsider");
}

void trust(const Invocation& invocation) {
    const auto project = config::ProjectFile::in(".");
    if (!project)
        throw Error("there is no muntin.json that can be read in this folder");
    check_project(invocation.context, *project);
    // By way of the runtime, which knows whether an agent is asking.
    const auto file = to_json(project->path.native());
    invocation.context.runtime().call("trust", {{"file", file}, {"text", to_json(project->text)}});
    invocation.print(json::object{{"trusted", file}},
                     formatted("trusted {} until it changes\n", quoted_path(project->path)));
}

} // namespace

ExitCode configure(const Invocation& invocation) {
    switch (protocol::value_named<Verb>(verb_names, invocation.arguments().required_text("verb"))) {
    case Verb::check: check(invocation); break;
    case Verb::edit: edit(invocation); break;
    case Verb::trust: trust(invocation); break;
    case Verb::schema: print_text(config::schema()); break;
    }
    return ExitCode::done;
}

void print_notices(client::Context& context) {
    for (const auto& notice : context.notices())
        write_all(STDERR_FILENO, "muntin: " + notice + '\n');
}

} // namespace muntin::cli
