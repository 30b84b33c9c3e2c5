#include "base/files.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/wall_time.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace muntin {

std::string quoted_path(const Path& path) {
    return quoted_text(path.native());
}

std::string read_all(int descriptor, std::string_view name, std::size_t limit) {
    std::string contents;
    std::array<char, 16384> buffer;
    while (const auto count = ::read(descriptor, buffer.data(), buffer.size())) {
        if (count > 0)
            contents.append(buffer.data(), count);
        else if (errno != EINTR)
            throw_errno("cannot read " + std::string(name));
        if (contents.size() > limit)
            throw Error(ExitCode::bad_usage, formatted("{} is larger than the limit of {:g} MiB", name,
                                                       static_cast<double>(limit) / (1 << 20)));
    }
    return contents;
}

std::string read_file(const Path& path, std::size_t limit) {
    const auto name = quoted_path(path);
    const auto action = "cannot read " + name;
    return read_all(Descriptor::checked(::open(path.c_str(), O_RDONLY | O_CLOEXEC), action).number(), name, limit);
}

bool is_present(const Path& path) {
    for (auto part = path; part.has_relative_path(); part = part.parent_path()) {
        struct stat status {};
        if (::stat(part.c_str(), &status) == 0)
            return part == path;
        if (errno != ENOENT && errno != ENOTDIR)
            throw_errno("cannot read " + quoted_path(path));
        if (std::error_code no_link; std::filesystem::is_symlink(part, no_link))
            throw Error(ExitCode::bad_usage,
                        formatted("{} is a link to {}, which is not there; mend the link or remove it",
                                  quoted_path(part), quoted_path(std::filesystem::read_symlink(part))));
    }
    return false;
}

FileStamp FileStamp::of(const Path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0)
        return {};
#ifdef __APPLE__
    const auto changed = status.st_ctimespec;
#else
    const auto changed = status.st_ctim;
#endif
    return {{status.st_size, static_cast<std::int64_t>(status.st_dev), static_cast<std::int64_t>(status.st_ino),
             changed.tv_sec, changed.tv_nsec},
            std::abs(wall_time() - ((changed.tv_sec * 1000) + (changed.tv_nsec / 1'000'000))) < 1000};
}

void write_file(const Path& path, std::string_view contents) {
    const auto action = "cannot write " + quoted_path(path);
    const auto file = Descriptor::checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), action);
    if (!write_all(file.number(), contents))
        throw_errno(action);
}

void replace_file(const Path& path, std::string_view contents) {
    const auto action = "cannot write " + quoted_path(path);
    std::string draft = path.native() + ".XXXXXX";
    const auto file = Descriptor::checked(::mkstemp(draft.data()), action);
    if (!write_all(file.number(), contents) || ::rename(draft.c_str(), path.c_str()) != 0) {
        const int cause = errno;
        ::unlink(draft.c_str());
        errno = cause;
        throw_errno(action);
    }
}

void ensure_private_folder(const Path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) {
        std::error_code ignored; // mkdir reports the cause
        std::filesystem::create_directories(path.parent_path(), ignored);
        if ((::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) || ::stat(path.c_str(), &status) != 0)
            throw_errno("cannot make the folder " + quoted_path(path));
    }
    if (!S_ISDIR(status.st_mode))
        throw Error(quoted_path(path) + " is not a folder");
    if (status.st_uid != ::geteuid())
        throw Error(quoted_path(path) + " belongs to another user; set MUNTIN_HOME to a folder of your own");
    if ((status.st_mode & 077) != 0 && ::chmod(path.c_str(), 0700) != 0)
        throw_errno("cannot make " + quoted_path(path) + " private");
}

Descriptor lock_file(const Path& path) {
    const auto action = "cannot lock " + quoted_path(path);
    auto file = Descriptor::checked(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), action);
    while (::flock(file.number(), LOCK_EX) != 0) {
        if (errno != EINTR)
            throw_errno(action);
    }
    return file;
}

} // namespace muntin
