#include "client/context.hpp"

#include "adapters/reach.hpp"
#include "base/desktop.hpp"
#include "base/log.hpp"
#include "client/session_environment.hpp"
#include "protocol/operations/alerts.hpp"
#include "protocol/operations/control.hpp"
#include "protocol/operations/viewing.hpp"

#include <algorithm>

namespace muntin::client {
namespace {

const adapters::Verdict* unresponsive_one(const adapters::Detection& detection) {
    const auto& verdicts = detection.verdicts;
    const auto found =
        std::find_if(verdicts.begin(), verdicts.end(), [](const auto& each) { return each.unresponsive; });
    return detection.here || found == verdicts.end() ? nullptr : &*found;
}

// A session's environment is as old as the session, and a relay's user is at another machine.
json::value whereabouts_of_user(const GlobalOptions& options) {
    const auto environment = own_environment();
    if (options.relayed || options.restricted || variable(environment, "MUNTIN_SESSION_ID"))
        return nullptr;
    protocol::Whereabouts whereabouts;
    if (auto desktop = desktop_of(environment))
        whereabouts.desktops.push_back(*std::move(desktop));
    if (options.multiplexer != "none")
        whereabouts.servers = adapters::likely_servers(environment);
    return protocol::to_json(whereabouts);
}

} // namespace

Context::Context(GlobalOptions options) : m_options(std::move(options)), m_runtime(separate_connection()) {}

protocol::RuntimeClient Context::separate_connection() const {
    return {m_options.home,
            {.may_start = !m_options.unmanaged,
             .environment = [] { return without_caller(own_environment()); },
             .name = m_options.asker,
             .restricted = m_options.restricted,
             .relayed = m_options.relayed,
             .config_file = m_options.config_file ? std::filesystem::absolute(config_file()) : Path(),
             .whereabouts = [options = m_options] { return whereabouts_of_user(options); }}};
}

const agents::Catalog& Context::catalog() {
    if (m_catalogs.empty())
        m_catalogs.push_back(agents::Catalog::load(home().agent_rules_folder()));
    return m_catalogs.back();
}

const config::Config& Context::config() {
    if (!m_config)
        m_config = config_from(m_options.config_file, ".");
    return *m_config;
}

void Context::reload_config() {
    m_catalogs.push_back(agents::Catalog::load(home().agent_rules_folder()));
    m_config = config_from(m_options.config_file, ".");
    // A higher cap lets the queue move, and the runtime looks at the file only when something happens.
    m_telling_runtime = Task([this] {
        best_effort("tell the runtime of the changed config", [this] {
            if (m_runtime.connect_if_running())
                m_runtime.call(op::Reconsider());
        });
    });
}

config::Config Context::config_from(const std::optional<Path>& given_file, const Path& project_folder) {
    const auto file = given_file.value_or(home().config_file());
    std::error_code ignored;
    const bool present = given_file || is_present(file);
    auto project = project_folder.empty() ? std::nullopt : config::ProjectFile::in(project_folder);
    if (project && std::filesystem::equivalent(project->path, file, ignored))
        project.reset();
    const auto distrust = project ? project->why_not_trusted(home().trust_folder()) : std::nullopt;
    auto config = config::load(present ? std::optional(file) : std::nullopt, catalog(), own_environment(),
                               distrust ? std::nullopt : project);
    if (distrust)
        config.notices.insert(config.notices.begin(), *distrust);
    return config;
}

const adapters::Detection& Context::detection() {
    if (!m_detection || unresponsive_one(*m_detection)) {
        auto found = adapters::detect({m_options.multiplexer, m_options.from});
        m_detection = std::move(found);
    }
    return *m_detection;
}

std::optional<adapters::PaneAddress> Context::here() {
    const auto& found = detection();
    if (const auto* verdict = unresponsive_one(found))
        throw Error(ExitCode::timed_out, verdict->reason);
    return found.here;
}

protocol::Servers Context::servers_in_reach() {
    const auto pane = here();
    return adapters::servers_in_reach(pane, m_options.multiplexer, own_environment());
}

std::vector<std::string> Context::command(std::vector<std::string> words) const {
    if (const auto& file = m_options.config_file)
        words.insert(words.begin(), {"--config", std::filesystem::absolute(*file)});
    return home().command(words);
}

protocol::Target Context::target(const std::string& text) {
    if (adapters::is_pane_target(text))
        return adapters::resolve_pane_target(text, own_environment());
    return text;
}

protocol::Target Context::lasting(const protocol::Target& target) {
    auto result = target;
    // The command's own call will fail in the same way, and has better words for it.
    if (!target.pane)
        if_possible([&] { result = runtime().call(op::Find{target}).target(); });
    return result;
}

} // namespace muntin::client
