#pragma once

#include "approval/script.hpp"
#include "approval/yolo/inspection.hpp"

namespace muntin::approval {

// The values that a shell's variables may have at each command of a script. Its folder is the variable PWD.
class Variables {
public:
    explicit Variables(const Call& start) : m_start(start) {}

    void set(const std::string& name, Arguments values, const Blocks& where);
    Arguments values(const std::string& name, const Blocks& where) const;
    bool was_set(const std::string& name) const;

    // Every way of giving each of the names one of its values.
    std::vector<Environment> choices(const std::set<std::string>& names, const Blocks& where) const;

private:
    struct Setting {
        std::string name;
        Arguments values;
        Blocks where;
    };

    std::string first_value(const std::string& name) const;

    const Call& m_start;
    std::vector<Setting> m_settings;
};

// Notes what it means to give a program this variable.
void check_variable(const Call& call, const std::string& name, const std::string& value);

} // namespace muntin::approval
