#pragma once

#include "base/json_file.hpp"

namespace re2 {
class RE2;
}

namespace muntin::approval {

// A regular expression from a settings file. It must match a whole text, and `.` matches a line break too.
class Expression {
public:
    explicit Expression(const JsonNode& source);

    bool matches(std::string_view text) const;
    const std::string& source() const;

private:
    std::shared_ptr<const re2::RE2> m_compiled;
};

} // namespace muntin::approval
