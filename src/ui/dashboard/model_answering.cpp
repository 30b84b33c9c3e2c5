#include "base/format.hpp"
#include "protocol/readings.hpp"
#include "ui/dashboard/model.hpp"

#include <algorithm>

// The part of Model that answers proposals and writes prompts.
namespace muntin::ui {
namespace {

using protocol::Proposal;
using protocol::SessionInfo;

// A key that was meant for what stood there before must not answer what has just taken its place.
constexpr Duration time_to_be_seen = std::chrono::milliseconds(300);

Order answering(const SessionInfo& session, std::string operation, json::object arguments = {}) {
    arguments["proposal"] = session.dialog->id;
    return {.action = Action::answer,
            .session = session,
            .choice = std::move(operation),
            .arguments = std::move(arguments)};
}

} // namespace

std::vector<const SessionInfo*> Model::proposers() const {
    std::vector<const SessionInfo*> found;
    for (const auto& session : m_sessions) {
        if (session.dialog)
            found.push_back(&session);
    }
    std::stable_sort(found.begin(), found.end(),
                     [](const auto* one, const auto* other) { return one->dialog->since < other->dialog->since; });
    return found;
}

void Model::note_shown(const Proposal* proposal, bool whole, Deadline now) {
    if (!proposal)
        m_shown = {};
    else if (m_shown.id != proposal->id || m_shown.subject != proposal->subject)
        m_shown = {proposal->id, proposal->subject, now, whole};
    else
        m_shown.whole |= whole;
}

// Answer mode lasts as long as its proposal, or the next page of the same questions.
void Model::follow_proposal() {
    auto* current = std::get_if<mode::Answering>(&mode);
    if (!current)
        return;
    const auto* dialog =
        selected() && selected()->id == current->session_id && selected()->dialog ? &*selected()->dialog : nullptr;
    if (dialog && dialog->id == current->proposal.id) {
        // The agent's own word on the questions can come after we began with the screen's.
        if (dialog->questions.size() != current->proposal.questions.size())
            start_answering(*selected());
    } else if (dialog && current->sent && dialog->kind == "question" && current->proposal.pages > 1) {
        start_answering(*selected());
    } else if (current->words) {
        // The rest of what is being typed must not be taken for commands.
        fail("the proposal has gone; Esc leaves");
    } else {
        mode = mode::Browsing();
    }
}

void Model::start_answering(const SessionInfo& session) {
    select(session.id);
    mode = mode::Answering{session.id, *session.dialog, AnswerSheet(session.dialog->questions)};
}

std::optional<Order> Model::enter_answer_mode() {
    const auto waiting = proposers();
    if (waiting.empty()) {
        fail("nothing is waiting for an answer");
        return std::nullopt;
    }
    const auto& session = selected()->dialog ? *selected() : *waiting.front();
    select(session.id);
    if (!session.dialog->answerable)
        return Order{Action::use_pane, session};
    start_answering(session);
    return std::nullopt;
}

bool Model::may_answer(Deadline now) {
    const auto* session = selected();
    if (!session || !session->dialog)
        fail(session ? formatted("{} is waiting for no answer", session->name) : "nothing is waiting for an answer");
    else if (m_shown.id != session->dialog->id || now < m_shown.since + time_to_be_seen)
        fail("this proposal has only just appeared; read it, and press the key again");
    else
        return true;
    return false;
}

std::optional<Order> Model::answer(Action action, Deadline now) {
    if (!may_answer(now))
        return std::nullopt;
    const auto& session = *selected();
    const auto& proposal = *session.dialog;
    auto* current = std::get_if<mode::Answering>(&mode);
    // Not opened at once: a second press of the key would then go to the agent's own dialog.
    if (const auto unseen = action == Action::deny ? std::nullopt : protocol::why_unseen(proposal);
        unseen || !proposal.answerable) {
        fail(unseen.value_or("this can be answered only in the session; open it"));
        return std::nullopt;
    }
    if (proposal.kind == "survey")
        return answering(session, "dismiss-survey");
    if (action == Action::deny) {
        if (current && (current->sheet.page() > 0 || proposal.page > 1))
            return answering(session, "answer", {{"skip_rest", true}, {"replies", current->sheet.replies(true)}});
        return answering(session, "reject");
    }
    if (proposal.kind == "question") {
        if (action == Action::allow && !current)
            start_answering(session);
        return action == Action::allow ? finish_if(std::get<mode::Answering>(mode).sheet.pick(0)) : std::nullopt;
    }
    if (!m_shown.whole) {
        if (!current)
            start_answering(session);
        fail("see all of it before allowing it; ↓ scrolls");
        return std::nullopt;
    }
    return answering(session, "approve", {{"for_session", action == Action::allow_for_session}});
}

std::optional<Order> Model::finish_if(bool complete) {
    auto& current = std::get<mode::Answering>(mode);
    return complete ? std::optional(answering(*selected(), "answer", {{"replies", current.sheet.replies()}}))
                    : std::nullopt;
}

std::optional<Order> Model::press_in_answer_mode(vt::KeyEvent key, Deadline now) {
    auto& current = std::get<mode::Answering>(mode);
    if (current.words)
        return press_in_words(key);
    const auto action = action_for(key);
    const std::size_t position = key.code - '1';
    if (key.code == vt::key::escape || action == Action::quit || action == Action::answer) {
        mode = mode::Browsing();
    } else if (key == vt::KeyEvent{vt::key::tab, vt::modifier::shift}) {
        if (!current.sheet.go_back() && current.proposal.page != 1 && current.proposal.pages > 1)
            return answering(*selected(), "answer", {{"back", true}});
    } else if (action == Action::next || action == Action::previous) {
        current.scroll += action == Action::next ? 1 : -1;
    } else if (action == Action::page_down || action == Action::page_up) {
        current.scroll += action == Action::page_down ? current.visible_rows : -current.visible_rows;
    } else if (action == Action::input) {
        current.words.emplace().insert(current.sheet.words());
    } else if (action == Action::allow || action == Action::allow_for_session || action == Action::deny) {
        return answer(*action, now);
    } else if (key.modifiers == 0 && (position < 9 || key.code == vt::key::enter) && may_answer(now)) {
        return finish_if(key.code == vt::key::enter ? current.sheet.confirm() : current.sheet.pick(position));
    }
    return std::nullopt;
}

std::optional<Order> Model::press_in_words(vt::KeyEvent key) {
    auto& current = std::get<mode::Answering>(mode);
    const bool open = selected() && selected()->dialog && selected()->dialog->id == current.proposal.id;
    if (key.code == vt::key::escape || key == vt::KeyEvent{'c', vt::modifier::control}) {
        current.words.reset();
        follow_proposal();
    } else if (key != vt::KeyEvent{vt::key::enter}) {
        current.words->press(key);
    } else if (!open) {
        follow_proposal();
    } else if (!trimmed(current.words->text()).empty()) {
        const auto words = std::exchange(current.words, std::nullopt)->take();
        return current.sheet.question() ? finish_if(current.sheet.write(words))
                                        : answering(*selected(), "reject", {{"text", words}});
    }
    return std::nullopt;
}

std::optional<Order> Model::press_in_input_line(vt::KeyEvent key) {
    auto& typing = std::get<mode::Typing>(mode);
    if (key.code == vt::key::escape || key == vt::KeyEvent{'c', vt::modifier::control}) {
        if (!input.text().empty())
            input.take();
        mode = mode::Browsing();
    } else if (key.code == vt::key::tab && selected()) {
        move_selection(key.modifiers == vt::modifier::shift ? -1 : 1);
        typing.session = *selected();
    } else if (key != vt::KeyEvent{vt::key::enter}) {
        input.press(key);
    } else if (!trimmed(input.text()).empty()) {
        return Order{.action = Action::input, .session = typing.session, .choice = input.take()};
    }
    return std::nullopt;
}

void Model::paste(std::string_view text) {
    if (auto* current = std::get_if<mode::Answering>(&mode); current && current->words)
        current->words->insert(text);
    else if (in<mode::Typing>())
        input.insert(text);
}

} // namespace muntin::ui
