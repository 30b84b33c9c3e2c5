#pragma once

#include "base/files.hpp"

#include <vector>

// Which repository a folder belongs to. These read a few small files and never run git, so they cannot wait.
namespace muntin::git {

// The top of the checkout that holds the folder, or else the folder.
Path checkout_of(const Path& folder);

// One name for a repository and all its worktrees: the top of its main checkout. Outside any repository, the folder.
Path workspace_of(const Path& folder);

// Where the settings of an agent that runs in the folder may come from: the folder, those above it as far as the top
// of its checkout, and the same places in the main checkout of a worktree.
std::vector<Path> project_folders(const Path& folder);

// A workspace that is no repository holds the folders under it, but not a repository among them.
bool workspace_holds(const Path& workspace, const Path& folder);

} // namespace muntin::git
