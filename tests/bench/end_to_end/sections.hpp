#pragma once

#include "bench/end_to_end/table.hpp"

#include <array>

namespace muntin::bench {

struct Settings {
    std::vector<Product> products;
    unsigned seed = 1;
    // Enough to see that everything works, and no more.
    bool quick = false;

    int runs() const { return quick ? 1 : 3; }
};

inline constexpr int many_sessions = 30;

using Tables = std::vector<Table>;

Tables measure_output(const Settings& settings);
Tables measure_keys(const Settings& settings);
Tables measure_memory(const Settings& settings);
Tables measure_background(const Settings& settings);
Tables measure_agents(const Settings& settings);
Tables measure_listing(const Settings& settings);
Tables measure_split(const Settings& settings);
Tables measure_fleet(const Settings& settings);

struct Section {
    std::string_view name;
    Tables (*measure)(const Settings&);
};

// A new section is a file in sections/ and an entry here.
inline constexpr auto all_sections = std::to_array<Section>({
    {"output", measure_output},
    {"keys", measure_keys},
    {"memory", measure_memory},
    {"background", measure_background},
    {"agents", measure_agents},
    {"list", measure_listing},
    {"split", measure_split},
    {"fleet", measure_fleet},
});

} // namespace muntin::bench
