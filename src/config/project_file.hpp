#pragma once

#include "base/files.hpp"

#include <optional>

namespace muntin::config {

// A folder's muntin.json, read once, so that the text that was trusted is the text that is used.
struct ProjectFile {
    Path path;
    std::string text;

    // Nothing if the folder has no such file that can be read.
    static std::optional<ProjectFile> in(const Path& folder);

    // One line for the user, unless exactly this text has been trusted at this path.
    std::optional<std::string> why_not_trusted(const Path& trust_folder) const;
    void trust(const Path& trust_folder) const;
};

} // namespace muntin::config
