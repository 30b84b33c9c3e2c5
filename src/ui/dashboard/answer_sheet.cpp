#include "ui/dashboard/answer_sheet.hpp"

#include <algorithm>

namespace muntin::ui {

AnswerSheet::AnswerSheet(std::vector<protocol::Question> questions)
    : m_questions(std::move(questions)), m_words(std::max<std::size_t>(1, m_questions.size())) {}

bool AnswerSheet::pick(std::size_t option) {
    if (!question() || option >= question()->options.size())
        return false;
    auto& options = m_questions[m_page].options;
    if (question()->multi_select) {
        options[option].checked = !options[option].checked;
        return false;
    }
    for (auto& each : options)
        each.checked = &each == &options[option];
    m_words[m_page].clear();
    return advance();
}

bool AnswerSheet::write(std::string words) {
    m_words[m_page] = std::move(words);
    if (question()->multi_select)
        return false;
    for (auto& option : m_questions[m_page].options)
        option.checked = false;
    return advance();
}

bool AnswerSheet::answered() const {
    const auto& options = question()->options;
    return !words().empty() ||
           std::any_of(options.begin(), options.end(), [](const auto& each) { return each.checked; });
}

bool AnswerSheet::confirm() {
    return question() && answered() && advance();
}

bool AnswerSheet::go_back() {
    if (m_page == 0)
        return false;
    --m_page;
    return true;
}

json::array AnswerSheet::replies(bool only_earlier) const {
    json::array replies;
    for (std::size_t page = 0; page < (only_earlier ? m_page : m_questions.size()); ++page) {
        json::array choices;
        for (const auto& option : m_questions[page].options) {
            if (option.checked)
                choices.emplace_back(option.label.unescaped());
        }
        if (!m_words[page].empty())
            choices.emplace_back("text:" + m_words[page]);
        replies.push_back(json::object{{"choices", std::move(choices)}});
    }
    return replies;
}

bool AnswerSheet::advance() {
    if (m_page + 1 == m_questions.size())
        return true;
    ++m_page;
    return false;
}

} // namespace muntin::ui
