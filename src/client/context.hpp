#pragma once

#include "config/config.hpp"
#include "protocol/runtime_client.hpp"

namespace muntin::client {

struct GlobalOptions {
    protocol::Home home;
    // Instead of the usual one, and then it must exist.
    std::optional<Path> config_file;
    std::string multiplexer;
    std::string from;
    bool unmanaged = false;
    // Who the record says asked.
    std::string asker = "cli";
    // They are not the operator, and nor is any session that they start.
    bool restricted = false;
    // They are on another machine.
    bool relayed = false;
};

// What every command and the dashboard work with. Each part is made when it is first needed.
class Context {
public:
    explicit Context(GlobalOptions options);

    const GlobalOptions& options() const { return m_options; }
    const protocol::Home& home() const { return m_options.home; }
    const agents::Catalog& catalog();
    // The user's, and over it ./muntin.json if that is trusted.
    const config::Config& config();
    // Reads the agents' files again too. Throws on a mistake, and then the last good config stays. References into the
    // old one do not outlast a success.
    void reload_config();
    // The user's own, which need not exist.
    Path config_file() const { return m_options.config_file.value_or(home().config_file()); }
    // The command line that runs muntin with these words, in our home and with our config.
    std::vector<std::string> command(std::vector<std::string> words) const;
    // What the user should know about the config, such as that ./muntin.json is being ignored.
    std::vector<std::string> notices() { return config().notices; }
    // As another run of muntin saw it, with that --config and in that folder. An empty folder has no muntin.json.
    config::Config config_from(const std::optional<Path>& given_file, const Path& project_folder);
    protocol::RuntimeClient& runtime() { return m_runtime; }
    // For a call that goes on until it is cancelled, which only closing its connection does.
    protocol::RuntimeClient separate_connection() const;

    // Waits for the multiplexers the first time, and again for as long as one does not answer.
    const adapters::Detection& detection();
    // Our own pane; nothing in a plain terminal. Throws if a multiplexer that may be ours does not answer.
    std::optional<adapters::PaneAddress> here();
    // The one that we are in, and the default server of each other kind.
    protocol::Servers servers_in_reach();

    // Resolves the text if it names a pane.
    static protocol::Target target(const std::string& text);
    // For a command that makes several calls: a target that still means the same session if that is renamed.
    protocol::Target lasting(const protocol::Target& target);

private:
    GlobalOptions m_options;
    // The last is the present one. Work that is under way may still point into an earlier one.
    std::list<agents::Catalog> m_catalogs;
    std::optional<config::Config> m_config;
    std::optional<adapters::Detection> m_detection;
    protocol::RuntimeClient m_runtime;
    Task m_telling_runtime;
};

} // namespace muntin::client
