#pragma once

#include "base/descriptor.hpp"

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

namespace muntin {

using Path = std::filesystem::path;

// The path as it stands in a message.
std::string quoted_path(const Path& path);

inline constexpr std::size_t default_read_limit = 256 << 20;

// Reads to the end, and throws if there are more than `limit` bytes. `name` is what errors call the source.
std::string read_all(int descriptor, std::string_view name, std::size_t limit = default_read_limit);
std::string read_file(const Path& path, std::size_t limit = default_read_limit);

// False only if there is plainly no such file. Throws if a link on the way to it leads nowhere, or a folder on the way
// cannot be searched, since the file may then only be out of reach.
bool is_present(const Path& path);

// Differs once a file has been changed, replaced or removed, even by something that keeps its time of modification.
struct FileStamp {
    std::array<std::int64_t, 5> facts{};
    // It changed within the last second. A further change might then get the same time, or be half written.
    bool recent = false;

    static FileStamp of(const Path& path);
    bool exists() const { return *this != FileStamp(); }
    bool operator==(const FileStamp&) const = default;
};

// An ordinary file of the user's, written in place.
void write_file(const Path& path, std::string_view contents);

// Readers see the old contents or the new, never a part. Only the owner can read the file.
void replace_file(const Path& path, std::string_view contents);

// Makes the folder if need be. Throws if it is somebody else's, and closes it to others.
void ensure_private_folder(const Path& path);

// Waits for the lock, which is held until the descriptor closes.
Descriptor lock_file(const Path& path);

} // namespace muntin
