#pragma once

#include "base/environment.hpp"

// The user's home folder, and "~" for it.
namespace muntin {

inline std::string home_folder(const Environment& environment = own_environment()) {
    return variable(environment, "HOME").value_or("/");
}

inline Path expanded_path(std::string_view text, const Environment& environment = own_environment()) {
    return text == "~" || text.starts_with("~/") ? Path(home_folder(environment).append(text.substr(1))) : Path(text);
}

inline std::string short_path(const Path& path) {
    const auto home = home_folder();
    return (path.native() + '/').starts_with(home + '/') ? '~' + path.native().substr(home.size()) : path.native();
}

} // namespace muntin
