#include "approval/expression.hpp"

#include "base/text.hpp"

#include <re2/re2.h>

namespace muntin::approval {

Expression::Expression(const JsonNode& source) {
    RE2::Options options(RE2::Quiet);
    options.set_dot_nl(true);
    m_compiled = std::make_shared<const RE2>(source.text(), options);
    if (!m_compiled->ok())
        source.fail("not a valid regular expression: " + printable(m_compiled->error()));
}

bool Expression::matches(std::string_view text) const {
    return RE2::FullMatch({text.data(), text.size()}, *m_compiled);
}

const std::string& Expression::source() const {
    return m_compiled->pattern();
}

} // namespace muntin::approval
