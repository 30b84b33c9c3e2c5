#include "fuzz/targets/target.hpp"

#include <doctest/doctest.h>

using namespace muntin;

TEST_CASE("what each fuzz target requires holds for its seeds, whole and cut short") {
    for (const auto& target : fuzz::targets()) {
        const auto seeds = target.seeds();
        CHECK_FALSE(seeds.empty());
        for (const std::string_view seed : seeds) {
            INFO(target.name, ": ", quoted_text(seed));
            CHECK_NOTHROW(target.run(seed));
            CHECK_NOTHROW(target.run(seed.substr(0, seed.size() / 2)));
        }
    }
}
