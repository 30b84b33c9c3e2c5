#include "approval/expression.hpp"

#include "base/text.hpp"

#include <re2/re2.h>

namespace muntin::approval {

Expression::Expression(const JsonNode& source) : Expression(source, source.text()) {}

Expression Expression::any_of(const JsonNode& source) {
    return {source, source.is_list() ? join(source.texts(), "|") : source.text()};
}

Expression::Expression(const JsonNode& place, const std::string& source) {
    RE2::Options options(RE2::Quiet);
    options.set_dot_nl(true);
    m_compiled = std::make_shared<const RE2>(source, options);
    if (!m_compiled->ok())
        place.fail("not a valid regular expression: " + printable(m_compiled->error()));
}

bool Expression::matches(std::string_view text) const {
    return RE2::FullMatch({text.data(), text.size()}, *m_compiled);
}

bool Expression::occurs_in(std::string_view text) const {
    return RE2::PartialMatch({text.data(), text.size()}, *m_compiled);
}

std::string Expression::replace_all(std::string text, const char* replacement) const {
    RE2::GlobalReplace(&text, *m_compiled, replacement);
    return text;
}

std::vector<std::string> Expression::find_all(std::string_view text) const {
    std::vector<std::string> all;
    re2::StringPiece found;
    for (std::size_t at = 0;
         at < text.size() && m_compiled->Match({text.data(), text.size()}, at, text.size(), RE2::UNANCHORED, &found, 1);
         at = found.data() - text.data() + std::max<std::size_t>(found.size(), 1))
        all.emplace_back(found.data(), found.size());
    return all;
}

const std::string& Expression::source() const {
    return m_compiled->pattern();
}

} // namespace muntin::approval
