#include "adapters/layout.hpp"

#include "base/format.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace muntin;
using namespace muntin::adapters;
using Direction = Layout::Direction;

namespace {

std::string described(const Layout& layout, Size size) {
    std::string text;
    for (const auto& rect : leaf_rects(layout, size))
        text += formatted("{}+{}+{} ", to_string(rect.size), rect.origin.column, rect.origin.row);
    return text;
}

Layout random_layout(std::mt19937& random, int depth) {
    Layout layout{random() % 2 ? Direction::columns : Direction::rows};
    if (random() % 2)
        layout.percent = static_cast<int>(random() % 130) - 10;
    for (auto count = depth > 0 ? random() % 5 : 0; count > 0; --count)
        layout.children.push_back(random_layout(random, depth - 1));
    return layout;
}

bool apart(const Rect& one, const Rect& other) {
    return one.right() < other.origin.column || other.right() < one.origin.column || one.bottom() < other.origin.row ||
           other.bottom() < one.origin.row;
}

} // namespace

TEST_CASE("leaves without a percent share what the others leave") {
    CHECK(described({}, {80, 24}) == "80x24+0+0 ");
    CHECK(described({Direction::columns, {{}, {.percent = 50}, {}}}, {102, 9}) == "25x9+0+0 50x9+26+0 25x9+77+0 ");
    CHECK(described({Direction::rows, {{.percent = 10}, {.percent = 30}}}, {5, 41}) == "5x10+0+0 5x30+0+11 ");
    CHECK(leaf_rects({Direction::rows, {{.percent = 100}, {}}}, {80, 24}).back().empty());
}

TEST_CASE("the built-in shapes have a leaf for each session") {
    CHECK(described(grid_layout(3), {21, 11}) == "10x5+0+0 10x5+11+0 21x5+0+6 ");
    CHECK(described(main_left_layout(3), {21, 11}) == "10x11+0+0 10x5+11+0 10x5+11+6 ");
    for (std::size_t leaves = 1; leaves < 40; ++leaves) {
        CHECK(leaf_count(built_in_layout("grid", leaves).value()) == leaves);
        CHECK(leaf_count(built_in_layout("main-left", leaves).value()) == leaves);
    }
    CHECK_FALSE(built_in_layout("pair", 2));
}

TEST_CASE("in any layout at any size, leaves lie within it and never touch") {
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        const auto layout = random_layout(random, 3);
        const Size size{static_cast<int>(random() % 200), static_cast<int>(random() % 60)};
        auto rects = leaf_rects(layout, size);
        REQUIRE(rects.size() == leaf_count(layout));
        std::erase_if(rects, [](const Rect& rect) { return rect.empty(); });
        bool sound = true;
        for (const auto& rect : rects) {
            sound &= rect.right() <= size.columns && rect.bottom() <= size.rows;
            for (const auto& other : rects)
                sound &= &rect == &other || apart(rect, other);
        }
        REQUIRE_MESSAGE(sound, described(layout, size));
    }
}
