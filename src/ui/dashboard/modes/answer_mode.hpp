#pragma once

#include "protocol/json.hpp"
#include "protocol/operations/proposals.hpp"
#include "protocol/proposal.hpp"
#include "ui/dashboard/model.hpp"

namespace muntin::ui {

// The answers that the user has given so far to a proposal's questions. Nothing is sent until the last is answered.
class AnswerSheet {
public:
    explicit AnswerSheet(std::vector<protocol::Question> questions);

    // Returns null if the proposal has no questions.
    const protocol::Question* question() const { return m_questions.empty() ? nullptr : &m_questions[m_page]; }
    std::size_t page() const { return m_page; }
    bool chosen(std::size_t option) const { return question()->options[option].checked; }
    const std::string& words() const { return m_words[m_page]; }
    bool answered() const;

    // Each of these returns true when that was the last question, and the answers should be sent.
    // In a multi-select question, `pick` ticks or clears the option instead.
    bool pick(std::size_t option);
    bool write(std::string words);
    bool confirm();

    // Returns false on the first question.
    bool go_back();

    // Returns the choices for all the questions, or only for those before the present one.
    std::vector<std::vector<std::string>> replies(bool only_earlier = false) const;

private:
    bool advance();

    std::vector<protocol::Question> m_questions;
    std::vector<std::string> m_words;
    std::size_t m_page = 0;
};

// Shows all of the selected session's proposal. It lasts as long as that does, or the next page of the same questions.
class AnswerMode : public Mode {
public:
    explicit AnswerMode(const protocol::Proposal& shown) : proposal(shown), sheet(shown.questions) {}

    protocol::Proposal proposal;
    AnswerSheet sheet;
    // The user is writing an answer of their own, or a reason for refusing.
    std::optional<LineEditor> words;
    Scroll position;
    // An answer is on its way, and may bring the next question up.
    bool sent = false;

    KeyMeaning meaning_of(Model& model, vt::KeyEvent key) override;
    Hints hints(const Model& model) const override;
    void draw(Frame& frame) override;
    LineEditor* editor(Model&) override { return words ? &*words : nullptr; }
    Scroll* scroll() override { return &position; }
    void follow_sessions(Model& model) override;
    bool outlasts_lock() const override { return true; }

    // Changes the sheet, and sends it if `change` returns true.
    void fill_in(Model& model, const std::function<bool(AnswerSheet&)>& change);

private:
    KeyMeaning meaning_in_words(Model& model, vt::KeyEvent key);
};

// Enters the mode for the selected session's proposal.
AnswerMode& open_answer_mode(Model& model);
// Returns nothing if a key that was pressed at that time may answer the selected session's proposal.
std::string why_not_answer(const Model& model, Deadline key_time);
// Every answer's meaning passes through this. Its key may wait, and must then find on screen what was there before.
KeyMeaning for_shown_proposal(Model& model, KeyMeaning meaning);
void send_answer(Model& model, std::string_view operation, json::value request);

template <typename Op>
void send_answer(Model& model, Op request) {
    request.target = model.selected()->target();
    request.proposal = model.shown.sight().id;
    send_answer(model, Op::declaration().name, protocol::to_json(request));
}

} // namespace muntin::ui
