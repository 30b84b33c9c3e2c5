#pragma once

#include "ui/dashboard/keys.hpp"

namespace muntin::ui {

struct HelpLine {
    std::string keys;
    // Empty for a group's heading.
    std::string_view meaning;
};

// Every key, in whole groups, over columns that are about equally long.
std::vector<std::vector<HelpLine>> help_columns(const KeyTable& keys, std::size_t count);

} // namespace muntin::ui
