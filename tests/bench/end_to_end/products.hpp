#pragma once

#include "bench/payloads.hpp"

#include <span>
#include <string>

namespace muntin::bench {

class Stage;

inline constexpr Size session_size = payload_screen;
inline constexpr int history_lines = 10000;

// A peer, or one way of viewing muntin.
struct Product {
    // On the command line and in targets.
    std::string name;
    std::string heading;
    // The executable that it is measured for.
    std::string program;
    // Starts the stage's sessions, and shows the first on its display.
    void (*start)(Stage&);

    bool is_muntin() const { return program == "muntin"; }
};

std::span<const Product> all_products();

} // namespace muntin::bench
