#include "approval/paths.hpp"

#include <algorithm>
#include <deque>

namespace muntin::approval {
namespace {

// The limits of macOS, the lower of the two systems'.
constexpr std::size_t longest_path = 1024;
constexpr int most_links = 32;
// Each `cd` doubles them.
constexpr std::size_t most_folders = 8;
// Each write is looked up from each folder.
constexpr std::size_t most_lookups = 256;

} // namespace

std::optional<Path> real_path(const Path& path) {
    if (!path.is_absolute() || path.native().size() > longest_path)
        return std::nullopt;
    Path real;
    int links = 0;
    for (std::deque<Path> steps(path.begin(), path.end()); !steps.empty();) {
        const Path step = std::move(steps.front());
        steps.pop_front();
        if (step.empty() || step == ".")
            continue;
        if (step == "..")
            real = real.parent_path();
        else
            real /= step;
        std::error_code error;
        const auto status = std::filesystem::symlink_status(real, error);
        // What is under these two depends on the process that looks.
        if (!status_known(status) || real == "/proc" || real == "/dev/fd")
            return std::nullopt;
        if (is_symlink(status)) {
            const auto target = std::filesystem::read_symlink(real, error);
            if (error || ++links > most_links)
                return std::nullopt;
            steps.insert(steps.begin(), target.begin(), target.end());
            real = real.parent_path();
        }
    }
    return real;
}

std::optional<Path> path_within(const Path& path, const Path& folder) {
    auto relative = path.lexically_relative(folder);
    return relative.empty() || *relative.begin() == ".." ? std::nullopt : std::optional(std::move(relative));
}

std::vector<Path> possible_folders(const Path& start, const Effects& effects) {
    std::vector<Path> folders{start};
    for (const auto& change : effects.folders) {
        if (!change.literal() || effects.loops)
            return {};
        for (const auto& from : std::vector(folders)) {
            if (std::ranges::find(folders, from / change.text) == folders.end())
                folders.push_back(from / change.text);
        }
        if (folders.size() > most_folders || folders.size() * effects.writes.size() > most_lookups)
            return {};
    }
    return folders;
}

} // namespace muntin::approval
