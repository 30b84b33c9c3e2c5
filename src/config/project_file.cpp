#include "config/project_file.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace muntin::config {
namespace {

constexpr std::size_t largest_file = 1 << 20;

// Trust is a copy of the text, under a name made from the path.
Path copy_of(const Path& file, const Path& trust_folder) {
    return trust_folder / to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::url())(file.native()));
}

} // namespace

std::optional<ProjectFile> ProjectFile::in(const Path& folder) {
    std::optional<ProjectFile> file;
    // A stranger's repository may put anything at that name, and none of it may stop muntin.
    attempt([&] {
        if (const auto found = std::filesystem::canonical(folder) / "muntin.json";
            std::filesystem::is_regular_file(found))
            file = ProjectFile{found, read_file(found, largest_file)};
    });
    return file;
}

std::optional<std::string> ProjectFile::why_not_trusted(const Path& trust_folder) const {
    std::optional<std::string> trusted;
    attempt([&] { trusted = read_file(copy_of(path, trust_folder), largest_file); });
    if (trusted == text)
        return std::nullopt;
    return formatted("{} is ignored, as it {}; read it, then run `muntin config trust` there", quoted_path(path),
                     trusted ? "has changed" : "can name commands to run");
}

void ProjectFile::trust(const Path& trust_folder) const {
    ensure_private_folder(trust_folder);
    replace_file(copy_of(path, trust_folder), text);
}

} // namespace muntin::config
