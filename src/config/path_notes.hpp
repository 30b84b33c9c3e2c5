#pragma once

#include "base/files.hpp"

#include <optional>

namespace muntin::config {

// A text about each of some paths, kept in a private folder, so that it outlasts the runtime and its database.
class PathNotes {
public:
    explicit PathNotes(Path folder) : m_folder(std::move(folder)) {}

    // Throws if there may be a note that cannot be read.
    std::optional<std::string> find(const Path& path) const;
    void set(const Path& path, std::string_view text) const;
    void erase(const Path& path) const;

private:
    Path file_for(const Path& path) const;

    Path m_folder;
};

} // namespace muntin::config
