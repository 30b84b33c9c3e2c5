#include "approval/yolo/variables.hpp"

#include "approval/hazards.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/network.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace muntin::approval {
namespace {

// It stands for the folders that were there before.
const std::string inherited_list = "/usr/bin";

bool is_search_path(const std::string& name) {
    return pattern("search path variable").matches(name);
}

void check_search_path(const Call& call, const std::string& name, const std::string& value) {
    for (const auto entry : split(value, ':')) {
        const auto real = locate(call, std::string(entry));
        // A program in any other folder could stand in for one that is known.
        const bool usual = name == "PATH" ? pattern("folder of programs").matches(entry)
                                          : real && (place_of(call.inspection, *real) == Place::workspace ||
                                                     pattern("system folder").matches(real->native()));
        if (!usual)
            call.unseen("adds " + shown(entry) + " to " + name + ", which changes what runs");
    }
}

} // namespace

std::string name_of(const Command& command) {
    return command.words.empty() ? "" : command.words.front().text;
}

std::string variable_in(const std::string& text) {
    return text.substr(0, name_length(text));
}

bool moves_parameters(const Command& command) {
    const auto name = name_of(command);
    return name == "shift" || (name == "set" && !pattern("set with only options").matches(spelled(command.words)));
}

Arguments variables_set_by(const Command& command) {
    const auto name = name_of(command);
    if (is_among(name, folder_changers))
        return {"PWD", "OLDPWD"};
    Arguments names;
    const bool only_assigns = name.empty() || command.role == Command::Role::call;
    if (only_assigns || is_among(name, declarers) || is_among(name, "read unset mapfile readarray")) {
        for (const auto& word : only_assigns ? command.assignments : command.words)
            names.push_back(variable_in(word.text));
    } else if (moves_parameters(command)) {
        for (const auto& [parameter, value] : positional_parameters({}))
            names.push_back(parameter);
    }
    return names;
}

std::set<std::string> variables_used_by(const Command& command) {
    std::set<std::string> names;
    for_each_word(command, [&](const Word& word) {
        for (const auto& piece : word.pieces) {
            if (piece.kind == Piece::Kind::variable)
                names.insert(piece.text);
        }
    });
    return names;
}

Environment positional_parameters(const Arguments& arguments) {
    Environment parameters{{"@", as_list(arguments)}, {"*", join(arguments, " ")}};
    // Any later one is left as not known.
    constexpr std::size_t most = 9;
    for (std::size_t index = 0; index < most; ++index)
        parameters[std::to_string(index + 1)] = index < arguments.size() ? arguments[index] : "";
    return parameters;
}

void Variables::doubt_since(std::size_t count) {
    for (auto& setting : std::span(m_settings).subspan(count))
        setting.doubted = true;
}

void Variables::set(const std::string& name, Arguments values, const Blocks& where) {
    m_settings.push_back({name, std::move(values), where});
}

bool Variables::was_set(const std::string& name) const {
    return m_start.variables.contains(name) || std::ranges::count(m_settings, name, &Setting::name) > 0;
}

std::string Variables::first_value(const std::string& name) const {
    if (name == "PWD")
        return m_start.folder;
    if (const auto given = m_start.variables.find(name); given != m_start.variables.end())
        return given->second;
    if (name == "HOME")
        return m_start.inspection.home;
    if (name == "TMPDIR")
        return m_start.inspection.temporary_folders.back() / "";
    if (name == "IFS")
        return " ";
    if (name == "!")
        return mark::own_process;
    if (is_search_path(name))
        return inherited_list;
    return is_among(name, "$ ? # RANDOM SECONDS UID EUID USER") ? mark::plain : mark::unknown;
}

Arguments Variables::values(const std::string& name, const Blocks& where) const {
    std::set<std::string> all;
    bool certain = false;
    for (auto setting = m_settings.rbegin(); setting != m_settings.rend() && !certain; ++setting) {
        if (setting->name != name)
            continue;
        const auto left = std::ranges::mismatch(setting->where, where).in1;
        const auto is_subshell = [](const Block& block) { return block.kind == Block::Kind::subshell; };
        if (std::any_of(left, setting->where.end(), is_subshell))
            continue;
        all.insert(setting->values.begin(), setting->values.end());
        certain = left == setting->where.end() && !setting->doubted;
    }
    if (!certain || all.empty())
        all.insert(first_value(name));
    return {all.begin(), all.end()};
}

std::vector<Environment> Variables::choices(const std::set<std::string>& names, const Blocks& where) const {
    std::vector<Environment> choices(1);
    for (const auto& name : names) {
        const auto all = values(name, where);
        for (const auto& earlier : std::exchange(choices, {})) {
            m_start.inspection.spend(all.size());
            for (const auto& value : all)
                choices.emplace_back(earlier)[name] = value;
        }
    }
    return choices;
}

void check_variable(const Call& call, const std::string& name, const std::string& value) {
    const auto assignment = name + '=' + value;
    if (pattern("hidden substitution").matches(value))
        return call.unseen("sets " + shown(name) + " to text that arithmetic would run");
    if (is_search_path(name))
        return check_search_path(call, name, value);
    if (pattern("harmless assignment").matches(assignment))
        return;
    if (changes_what_runs(name) || pattern("variable that redirects").matches(name))
        return call.unseen("sets " + shown(name) + ", which changes what runs or where");
    // Only names in capitals are meant for programs. The others are judged where they are used.
    if (std::ranges::any_of(name, [](unsigned char byte) { return std::islower(byte); }))
        return;
    if (pattern("production assignment").matches(assignment))
        call.inspection.in_production = true;
    else if (pattern("host variable").matches(name) && !is_local_address(value))
        call.risk("points " + shown(name) + " at another machine");
    else if (pattern("output variable").matches(name))
        check_work_in(call, value);
    else
        check_service_address(call, value);
}

} // namespace muntin::approval
