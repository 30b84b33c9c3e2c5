#pragma once

#include "adapters/layout.hpp"
#include "agents/catalog.hpp"
#include "approval/rules.hpp"
#include "base/environment.hpp"

namespace muntin::config {

// A way to start a session.
struct Profile {
    std::string name;
    std::optional<std::string> agent;
    std::vector<std::string> command;
    // On top of the caller's.
    Environment environment;
    std::optional<Path> folder;
    // Its agent may answer proposals and press keys, as the user may.
    bool grants_operator = false;
};

// How the user is called when a session needs them.
struct Notify {
    bool bell = true;
    // A desktop notification, by way of the terminal.
    bool terminal = true;
    std::vector<std::string> command;
};

struct LayoutLeaf {
    // Empty for the dashboard.
    std::string session;
    // How to start the session if there is none of that name.
    std::optional<std::string> profile;
    std::optional<Path> folder;
};

struct SavedLayout {
    std::string name;
    adapters::Layout shape;
    std::vector<LayoutLeaf> leaves;
};

struct Config {
    std::size_t history_lines = 10000;
    bool report_checksums = false;
    // The user's own, then one for each agent on PATH, then "shell".
    std::vector<Profile> profiles;
    std::vector<SavedLayout> layouts;
    approval::Rules rules;
    Notify notify;

    // Throws if there is none.
    const Profile& profile(std::string_view name, const agents::Catalog& catalog) const;
};

// With no file, the defaults. A mistake is an Error that names the file, the place and the cause.
Config load(const std::optional<Path>& file, const agents::Catalog& catalog, const Environment& environment);

} // namespace muntin::config
