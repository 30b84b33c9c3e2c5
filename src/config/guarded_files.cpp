#include "config/guarded_files.hpp"

#include "base/home_folder.hpp"

namespace muntin::config {

std::vector<Path> guarded_files(const Path& config_file, const protocol::Home& home, const agents::Catalog& catalog) {
    std::vector<Path> files{config_file, home.config_file(), home.agent_rules_folder(), home.state_folder};
    const auto environment = own_environment();
    for (const auto& agent : catalog.agents()) {
        for (const auto& file : agent.settings_files)
            files.push_back(expanded_path(file, environment));
    }
    return files;
}

} // namespace muntin::config
