#include "cli/prompt_text.hpp"

#include "base/text.hpp"

#include <unistd.h>

namespace muntin::cli {

std::optional<std::string> prompt_text(const Call& call) {
    constexpr std::size_t largest_prompt = 1 << 20;
    const auto arguments = call.arguments();
    auto text = arguments.text("text");
    const auto source = arguments.text(source_parameter.name);
    const bool piped = arguments.flag(stdin_parameter.name);
    if (text.has_value() + source.has_value() + piped > 1)
        throw Error(ExitCode::bad_usage, "choose one of --text, --source and --stdin");
    if (source || piped)
        text = source ? read_file(*source, largest_prompt) : read_all(STDIN_FILENO, "standard input", largest_prompt);
    if (!text)
        return std::nullopt;
    // Sent on with its bytes replaced, it would be another prompt than the one that was written.
    if (valid_utf8(*text) != *text || text->find('\0') != std::string::npos)
        throw Error(ExitCode::bad_usage, "the prompt is not UTF-8 text; save it as UTF-8");
    return std::string(without_byte_order_mark(*text));
}

} // namespace muntin::cli
