#include "protocol/value_limit.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

namespace muntin::protocol {

// Each value but the outermost follows a comma, or is the first in its list or object. An empty one counts for one
// more.
void limit_values(std::string_view text, std::size_t most) {
    std::size_t values = 0;
    bool in_string = false;
    for (std::size_t at = 0; text.size() > most && at < text.size(); ++at) {
        const char byte = text[at];
        if (byte == '\\')
            ++at;
        else if (byte == '"')
            in_string = !in_string;
        else if (!in_string && (byte == ',' || byte == '[' || byte == '{') && ++values > most)
            throw Error(ExitCode::bad_usage, formatted("a message may hold at most {} JSON values", most));
    }
}

} // namespace muntin::protocol
