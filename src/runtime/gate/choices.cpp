#include "runtime/gate/choices.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace muntin::runtime {
namespace {

using protocol::Question;

// A choice is an option's label, in any case, or else its position.
std::optional<std::string> label_for(const Question& question, std::string_view choice) {
    const auto alike = [&](const Question::Option& option) {
        const auto& label = option.label.unescaped();
        return std::equal(
            label.begin(), label.end(), choice.begin(), choice.end(),
            [](unsigned char one, unsigned char other) { return std::tolower(one) == std::tolower(other); });
    };
    const auto& options = question.options;
    if (const auto named = std::find_if(options.begin(), options.end(), alike); named != options.end())
        return named->label.unescaped();
    const auto position = parse_number<std::size_t>(choice).value_or(0);
    return position >= 1 && position <= options.size() ? std::optional(options[position - 1].label.unescaped())
                                                       : std::nullopt;
}

} // namespace

Reply reply_from(const Question& question, const std::vector<std::string>& choices) {
    constexpr std::string_view own_words = "text:";
    Reply reply;
    for (const auto& choice : choices) {
        const bool whole = label_for(question, choice) || choice.starts_with(own_words) || !question.multi_select;
        for (const auto part : whole ? std::vector<std::string_view>{choice} : split(choice, ',')) {
            if (auto label = label_for(question, trimmed(part)))
                reply.labels.push_back(*std::move(label));
            else if (part.starts_with(own_words) && !trimmed(part.substr(own_words.size())).empty())
                reply.words = part.substr(own_words.size());
            else
                Gate::refuse(
                    formatted("{} is no option of {}; `muntin proposals` lists them, and --text gives your own words",
                              quoted_text(part), quoted_text(question.text.unescaped())));
        }
    }
    if (reply.labels.size() + (reply.words.empty() ? 0 : 1) > 1 && !question.multi_select)
        Gate::refuse(quoted_text(question.text.unescaped()) + " takes one answer");
    return reply;
}

std::vector<std::vector<std::string>> choices_of(const op::Answer& given, const protocol::Proposal& proposal) {
    auto replies = given.replies;
    auto words = given.choices;
    if (given.text)
        words.push_back("text:" + *given.text);
    const bool several = proposal.pages > std::max(1, proposal.page);
    for (const auto& word : words) {
        if (several || replies.empty())
            replies.emplace_back();
        replies.back().push_back(word);
    }
    if (several && std::ssize(replies) > proposal.pages - proposal.page + 1)
        Gate::refuse("there are more answers than questions; join the choices for one question with commas");
    return replies;
}

} // namespace muntin::runtime
