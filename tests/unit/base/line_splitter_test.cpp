#include "base/line_splitter.hpp"

#include <doctest/doctest.h>

#include <random>
#include <vector>

using namespace muntin;

TEST_CASE("lines are the same however their bytes are cut up, and one past the limit costs no other") {
    constexpr std::size_t longest = 8;
    std::mt19937 random(5);
    for (int round = 0; round < 300; ++round) {
        std::string bytes;
        std::vector<std::string> wanted;
        for (char letter = 'a'; letter < 'k'; ++letter) {
            const std::string line(random() % (3 * longest), letter);
            bytes += line + '\n';
            wanted.push_back(line.size() > longest ? "too long" : line);
        }
        bytes += "unended";
        LineSplitter splitter(longest);
        std::vector<std::string> found;
        for (std::string_view rest = bytes; !rest.empty();) {
            auto piece = rest.substr(0, 1 + (random() % 40));
            rest.remove_prefix(piece.size());
            while (const auto line = splitter.take(piece))
                found.push_back(line->too_long ? "too long" : line->text);
        }
        REQUIRE(found == wanted);
    }
}
