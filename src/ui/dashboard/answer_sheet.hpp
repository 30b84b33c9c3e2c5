#pragma once

#include "protocol/json.hpp"
#include "protocol/proposal.hpp"

namespace muntin::ui {

// The answers that the user has given so far to a proposal's questions. Nothing is sent until the last is answered.
class AnswerSheet {
public:
    explicit AnswerSheet(std::vector<protocol::Question> questions);

    // Null if the proposal has no questions.
    const protocol::Question* question() const { return m_questions.empty() ? nullptr : &m_questions[m_page]; }
    std::size_t page() const { return m_page; }
    bool chosen(std::size_t option) const { return question()->options[option].checked; }
    const std::string& words() const { return m_words[m_page]; }
    bool answered() const;

    // Each of these returns true when that was the last question, and the answers should be sent.
    // In a multi-select question, ticks or clears the option instead.
    bool pick(std::size_t option);
    bool write(std::string words);
    bool confirm();

    // False on the first question.
    bool go_back();

    // As the "replies" argument: for all the questions, or only for those before the present one.
    json::array replies(bool only_earlier = false) const;

private:
    bool advance();

    std::vector<protocol::Question> m_questions;
    std::vector<std::string> m_words;
    std::size_t m_page = 0;
};

} // namespace muntin::ui
