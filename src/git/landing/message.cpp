#include "git/landing/message.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "git/changes/history.hpp"

#include <algorithm>

namespace muntin::git {
namespace {

// A hook may have added trailers, such as Gerrit's Change-Id.
bool is_with_any_trailers(std::string_view text, std::string_view message) {
    if (!text.starts_with(message))
        return false;
    text.remove_prefix(message.size());
    const auto is_trailer = [](std::string_view line) { return line.substr(0, line.find(' ')).ends_with(':'); };
    return text.empty() || (text.starts_with("\n\n") && std::ranges::all_of(lines_of(text.substr(2)), is_trailer));
}

} // namespace

std::string message_from_title(std::string_view title) {
    constexpr std::size_t longest_subject = 72;
    title = trimmed(title);
    if (title.size() <= longest_subject)
        return std::string(title);
    auto end = std::min(title.substr(0, longest_subject).find(". "), title.rfind(' ', longest_subject));
    if (end == std::string_view::npos) {
        for (end = longest_subject; end > 0 && is_continuation(title[end]);)
            --end;
    }
    return formatted("{}\n\n{}", title.substr(0, end), title);
}

std::string squash_message(std::string_view title, const std::vector<CommitFacts>& commits) {
    auto message = message_from_title(title);
    auto with_trailers = message;
    Words own;
    for (auto commit = commits.rbegin(); commit != commits.rend(); ++commit) {
        // Neither a merge of the base nor our commit of what was left says anything about the work.
        if (commit->parents.size() > 1 || commit->message.empty())
            continue;
        if (is_with_any_trailers(commit->message, message))
            with_trailers = commit->message;
        else
            own.push_back(commit->message);
    }
    if (own.size() <= 1)
        return own.empty() ? with_trailers : own.front();
    message += '\n';
    for (const auto& each : own)
        message += "\n* " + subject_of(each);
    return message;
}

} // namespace muntin::git
