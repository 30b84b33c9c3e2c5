#include "config/path_notes.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace muntin::config {

std::optional<std::string> PathNotes::find(const Path& path) const {
    const auto file = file_for(path);
    return is_present(file) ? std::optional(read_file(file)) : std::nullopt;
}

void PathNotes::set(const Path& path, std::string_view text) const {
    ensure_private_folder(m_folder);
    replace_file(file_for(path), text);
}

void PathNotes::erase(const Path& path) const {
    std::filesystem::remove(file_for(path));
}

Path PathNotes::file_for(const Path& path) const {
    return m_folder / to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::url())(path.native()));
}

} // namespace muntin::config
