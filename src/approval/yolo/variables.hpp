#pragma once

#include "approval/script.hpp"
#include "approval/yolo/inspection.hpp"

namespace muntin::approval {

inline constexpr std::string_view declarers = "export declare typeset local readonly";
inline constexpr std::string_view folder_changers = "cd pushd popd";

// Its first word, if it has one.
std::string name_of(const Command& command);
// The name that an assignment starts with.
std::string variable_in(const std::string& text);
// Whether it changes $1 and the rest, as `shift` does.
bool moves_parameters(const Command& command);
// The variables that a command may give a lasting value.
Arguments variables_set_by(const Command& command);
std::set<std::string> variables_used_by(const Command& command);
// $1 and the rest, for a script or a function that is given these arguments.
Environment positional_parameters(const Arguments& arguments);

// The values that a shell's variables may have at each command of a script. Its folder is the variable PWD.
class Variables {
public:
    explicit Variables(const Call& start) : m_start(start) {}

    void set(const std::string& name, Arguments values, const Blocks& where);
    Arguments values(const std::string& name, const Blocks& where) const;
    bool was_set(const std::string& name) const;
    // How many settings there have been.
    std::size_t count() const { return m_settings.size(); }
    // From now on, the settings after the first `count` may or may not have been made.
    void doubt_since(std::size_t count);

    // Every way of giving each of the names one of its values.
    std::vector<Environment> choices(const std::set<std::string>& names, const Blocks& where) const;

private:
    struct Setting {
        std::string name;
        Arguments values;
        Blocks where;
        bool doubted = false;
    };

    std::string first_value(const std::string& name) const;

    const Call& m_start;
    std::vector<Setting> m_settings;
};

// Notes what it means to give a program this variable.
void check_variable(const Call& call, const std::string& name, const std::string& value);

} // namespace muntin::approval
