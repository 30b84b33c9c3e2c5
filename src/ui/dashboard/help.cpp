#include "ui/dashboard/help.hpp"

#include "base/text.hpp"

namespace muntin::ui {
namespace {

using Lines = std::vector<HelpLine>;

std::string labels_of(const KeyBinding& binding) {
    std::vector<std::string> labels;
    labels.reserve(binding.keys.size());
    for (const auto key : binding.keys)
        labels.push_back(key_label(key));
    return join(labels, " ");
}

std::vector<Lines> groups_of(const KeyTable& keys) {
    std::vector<Lines> groups;
    for (const auto& binding : keys.bindings()) {
        // The title names it, which leaves room for all the rest in 24 rows.
        if (binding.action == Action::help)
            continue;
        if (groups.empty() || groups.back().front().keys != binding.group)
            groups.push_back({{std::string(binding.group)}});
        auto& lines = groups.back();
        if (binding.help.empty())
            lines.back().keys += ' ' + labels_of(binding);
        else
            lines.push_back({labels_of(binding), binding.help});
        // These are fixed, and so are not in the table.
        if (binding.action == Action::previous)
            lines.push_back({"1-9", "session by position"});
        if (binding.action == Action::split)
            lines.push_back({"Ctrl-Q", "back to the list"});
        if (binding.action == Action::answer)
            lines.push_back({"1-9 Enter", "there: choose, confirm"});
    }
    return groups;
}

} // namespace

std::vector<Lines> help_columns(const KeyTable& keys, std::size_t count) {
    const auto groups = groups_of(keys);
    std::size_t total = 0;
    for (const auto& group : groups)
        total += group.size();
    std::vector<Lines> columns(count);
    std::size_t placed = 0;
    for (const auto& group : groups) {
        // A group goes where its middle falls.
        auto& column = columns[(placed + group.size() / 2) * count / total];
        column.insert(column.end(), group.begin(), group.end());
        placed += group.size();
    }
    return columns;
}

} // namespace muntin::ui
