#pragma once

#include "config/config.hpp"
#include "ui/colors.hpp"
#include "ui/dashboard/action.hpp"

namespace muntin::ui {

// What the config says about the dashboard.
struct Appearance {
    KeyTable keys;
    ChosenColors colors;
};

// A mistake is an Error that names its place in the file.
Appearance appearance_of(const config::Config& config);
void check_appearance(const config::Config& config);

} // namespace muntin::ui
