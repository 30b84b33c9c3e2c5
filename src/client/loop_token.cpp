#include "client/loop_token.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace muntin::client {
namespace {

constexpr std::array<std::string_view, 3> tokens{"ALL_DONE", "OKIE_DOKIE", "PANIC"};

std::string_view without_end(std::string_view text, std::string_view characters) {
    return text.substr(0, text.find_last_not_of(characters) + 1);
}

bool is_fence(std::string_view line) {
    return trimmed(line).starts_with("```") || trimmed(line).starts_with("~~~");
}

// Whether what comes before a token, on its line, leaves it the agent's own word.
bool is_plain_lead(std::string_view lead) {
    const auto count = [&](std::string_view mark) {
        std::size_t found = 0;
        for (auto at = lead.find(mark); at != std::string_view::npos; at = lead.find(mark, at + 1))
            ++found;
        return found;
    };
    if (trimmed(lead).starts_with('>') || lead.starts_with("    ") || lead.starts_with('\t') || count("`") % 2 != 0 ||
        count("\"") % 2 != 0 || count("“") > count("”") || std::ranges::any_of(tokens, count))
        return false;
    lead = without_end(lead, "*_");
    if (!lead.empty() && lead.back() != ' ')
        return false;
    // It must start its sentence, or follow a short label: "Status: ALL_DONE", but not "This isn't ALL_DONE".
    lead = without_end(lead, " *_");
    if (lead.ends_with(':'))
        return std::ranges::count(trimmed(lead.substr(lead.find_last_of(".!?") + 1)), ' ') < 2;
    return lead.empty() || std::isalpha(static_cast<unsigned char>(lead.back())) == 0;
}

} // namespace

const std::string_view keep_going_prompt =
    "Check the work that you have done on your task so far: reread the request, look over your changes, and run the "
    "tests if there are any. Fix what is wrong, and then go on with whatever is left.\n\n"
    "End your reply with one of these words, alone on its last line, with no quotes:\n"
    "ALL_DONE if the whole task is finished and checked;\n"
    "OKIE_DOKIE if there is more to do, and you will be asked again;\n"
    "PANIC if you cannot go on without a person.";

std::string_view name_of(LoopToken token) {
    return tokens.at(static_cast<std::size_t>(token));
}

std::optional<LoopToken> loop_token_of(std::string_view reply) {
    const auto lines = lines_of(without_end(reply, " \t\r\n"));
    if (lines.empty() || std::ranges::count_if(lines, is_fence) % 2 != 0)
        return std::nullopt;
    // Emphasis and a full stop change nothing.
    const auto line = without_end(lines.back(), "*_.!");
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (line.ends_with(tokens[index]) && is_plain_lead(line.substr(0, line.size() - tokens[index].size())))
            return static_cast<LoopToken>(index);
    }
    return std::nullopt;
}

} // namespace muntin::client
