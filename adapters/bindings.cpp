#include "adapters/bindings.hpp"

#include "adapters/kind.hpp"

#include <algorithm>

namespace muntin::adapters {

std::string bindings(std::string_view kind, const Path& muntin, const std::vector<std::string>& global_arguments) {
    static const std::map<std::string_view, std::string_view> files{
#include "bindings.inc"
    };
    const auto& adapter = kind_named(kind);
    std::vector<std::string> words{muntin};
    words.insert(words.end(), global_arguments.begin(), global_arguments.end());
    const auto values = adapter.binding_values(words);

    // In one pass, since a value may itself spell a placeholder.
    std::string text;
    for (auto rest = files.at(adapter.bindings_file); !rest.empty();) {
        const auto value =
            std::ranges::find_if(values, [&](const auto& entry) { return rest.starts_with('@' + entry.first + '@'); });
        const bool found = value != values.end();
        text += found ? std::string_view(value->second) : rest.substr(0, 1);
        rest.remove_prefix(found ? value->first.size() + 2 : 1);
    }
    return text;
}

} // namespace muntin::adapters
