#pragma once

#include "base/json_file.hpp"

namespace re2 {
class RE2;
}

namespace muntin::approval {

// A regular expression from a settings file. `.` matches a line break too.
class Expression {
public:
    explicit Expression(const JsonNode& source);
    // The source is one text, or a list of alternatives.
    static Expression any_of(const JsonNode& source);

    // Whether it matches the whole text.
    bool matches(std::string_view text) const;
    bool occurs_in(std::string_view text) const;
    std::string replace_all(std::string text, const char* replacement) const;
    // Each match within the text, in order.
    std::vector<std::string> find_all(std::string_view text) const;
    const std::string& source() const;

private:
    Expression(const JsonNode& place, const std::string& source);

    std::shared_ptr<const re2::RE2> m_compiled;
};

} // namespace muntin::approval
