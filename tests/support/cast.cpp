#include "support/cast.hpp"

#include "base/text.hpp"
#include "support/locations.hpp"

#include <boost/json/parse.hpp>

#include <algorithm>

namespace muntin::test {

Cast read_cast(const Path& path) {
    Cast cast;
    const auto contents = read_file(path);
    for (const auto line : lines_of(contents)) {
        const auto entry = boost::json::parse(line);
        if (entry.is_object())
            cast.size = {entry.at("width").to_number<int>(), entry.at("height").to_number<int>()};
        else if (entry.at(1) == "o")
            cast.events.emplace_back(std::string(entry.at(2).as_string()));
        else if (entry.at(1) == "r")
            cast.events.emplace_back(parse_size(entry.at(2).as_string()));
    }
    return cast;
}

std::vector<Path> recorded_casts() {
    std::vector<Path> paths(std::filesystem::directory_iterator(test_file("data/casts")), {});
    std::sort(paths.begin(), paths.end());
    return paths;
}

} // namespace muntin::test
