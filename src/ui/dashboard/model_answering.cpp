#include "base/format.hpp"
#include "protocol/readings.hpp"
#include "ui/dashboard/model.hpp"

#include <algorithm>

// The part of Model that answers proposals.
namespace muntin::ui {
namespace {

using protocol::Proposal;
using protocol::Question;
using protocol::SessionInfo;

// A key that was meant for what stood there before must not answer what has just taken its place.

bool offers_the_same(const Question& one, const Question& other) {
    return std::equal(one.options.begin(), one.options.end(), other.options.begin(), other.options.end(),
                      [](const auto& first, const auto& second) { return first.label == second.label; });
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
    // The end of a subject must be there for its own moment, or a double press would uncover and allow it.
    else if (m_shown.id != proposal->id || m_shown.subject != proposal->subject || (whole && !m_shown.whole))
        m_shown = {proposal->id, proposal->subject, now, whole};
}

// Answer mode lasts as long as its proposal, or the next page of the same questions.
void Model::follow_proposal() {
    auto* current = std::get_if<mode::Answering>(&mode);
    if (!current)
        return;
    const auto* dialog = selected() && selected()->dialog ? &*selected()->dialog : nullptr;
    if (dialog && dialog->id == current->proposal.id) {
        // The agent's own word on the questions can come after we began with the screen's.
        const auto& before = current->proposal.questions;
        if (!std::equal(before.begin(), before.end(), dialog->questions.begin(), dialog->questions.end(),
                        offers_the_same))
            current->sheet = AnswerSheet(dialog->questions);
        current->proposal = *dialog;
    } else if (current->words) {
        // The rest of what is being typed must not be taken for commands.
        fail("the proposal has gone; Esc leaves");
    } else if (!current->sent) {
        fail("the proposal has gone");
        mode = mode::Browsing();
    } else if (dialog && dialog->kind == "question" && current->proposal.pages > 1) {
        start_answering(*selected());
        // It may be the review page, which the same answer goes on to close.
        std::get<mode::Answering>(mode).sent = true;
    } else {
        mode = mode::Browsing();
    }
}

void Model::start_answering(const SessionInfo& session) {
    mode = mode::Answering{*session.dialog, AnswerSheet(session.dialog->questions)};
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
    const auto* current = std::get_if<mode::Answering>(&mode);
    if (current && (!session || !session->dialog || session->dialog->id != current->proposal.id))
        fail("the proposal has gone; Esc leaves");
    else if (!session || !session->dialog)
        fail(session ? formatted("{} is waiting for no answer", session->name) : "nothing is waiting for an answer");
    else if (m_shown.id != session->dialog->id)
        fail("there is no room to show this proposal; make the terminal larger, or open the session");
    else if (now < m_shown.since + time_to_be_seen)
        fail("this has only just appeared; read it, and press the key again");
    else
        return true;
    return false;
}

std::optional<Order> Model::send_answer(std::string operation, json::object arguments) {
    if (auto* current = std::get_if<mode::Answering>(&mode))
        current->sent = true;
    arguments["proposal"] = m_shown.id;
    return Order{Action::answer, *selected(), std::move(operation), std::move(arguments)};
}

std::optional<Order> Model::answer(Action action, Deadline now) {
    if (!may_answer(now))
        return std::nullopt;
    const auto& proposal = *selected()->dialog;
    const auto* current = std::get_if<mode::Answering>(&mode);
    // Not opened at once: a second press of the key would then go to the agent's own dialog.
    if (!proposal.answerable) {
        fail(formatted("this can be answered only in the session; {} opens it", keys.label(Action::answer)));
        return std::nullopt;
    }
    if (proposal.kind == "survey")
        return send_answer("dismiss-survey");
    if (action != Action::deny)
        return allow(action);
    if (current && (current->sheet.page() > 0 || proposal.page > 1))
        return send_answer("answer", {{"skip_rest", true}, {"replies", current->sheet.replies(true)}});
    return send_answer("reject");
}

std::optional<Order> Model::allow(Action action) {
    const auto& session = *selected();
    const auto& proposal = *session.dialog;
    if (auto unseen = protocol::why_unseen(proposal)) {
        fail(*std::move(unseen));
    } else if (action == Action::allow_for_session && !proposal.tool) {
        fail("only a permission can be allowed for the session");
    } else if (proposal.kind != "question" && m_shown.whole) {
        return send_answer("approve", {{"for_session", action == Action::allow_for_session}});
    } else {
        if (!in<mode::Answering>())
            start_answering(session);
        if (proposal.kind == "question")
            return finish_if(std::get<mode::Answering>(mode).sheet.pick(0));
        fail(formatted("see all of it before allowing it; {} scrolls", keys.label(Action::next)));
    }
    return std::nullopt;
}

std::optional<Order> Model::finish_if(bool complete) {
    return complete ? send_answer("answer", {{"replies", std::get<mode::Answering>(mode).sheet.replies()}})
                    : std::nullopt;
}

std::optional<Order> Model::press_in_answer_mode(vt::KeyEvent key, Deadline now) {
    auto& current = std::get<mode::Answering>(mode);
    if (current.words)
        return press_in_words(key, now);
    auto& sheet = current.sheet;
    const auto action = keys.action_for(key);
    const auto position = position_of(key);
    const auto page = sheet.page();
    std::optional<Order> order;
    if (cancels(key) || action == Action::quit || action == Action::answer) {
        mode = mode::Browsing();
        return std::nullopt;
    }
    if (key == vt::KeyEvent{vt::key::tab, vt::modifier::shift} && sheet.question()) {
        if (!sheet.go_back() && current.proposal.page != 1 && current.proposal.pages > 1 && may_answer(now))
            order = send_answer("answer", {{"back", true}});
    } else if (action == Action::input) {
        current.words.emplace().set(sheet.words());
    } else if (action == Action::allow || action == Action::allow_for_session || action == Action::deny) {
        order = answer(*action, now);
    } else if (!position && key != vt::KeyEvent{vt::key::enter}) {
        current.scroll.follow(action);
    } else if (!sheet.question()) {
        fail(formatted("this is no question; {} allows it and {} denies it", keys.label(Action::allow),
                       keys.label(Action::deny)));
    } else if (position ? *position >= sheet.question()->options.size() : !sheet.answered()) {
        fail(position ? formatted("there is no option {}", *position + 1) : "choose an option first");
    } else if (may_answer(now)) {
        order = finish_if(position ? sheet.pick(*position) : sheet.confirm());
    }
    if (sheet.page() != page)
        current.scroll.first_row = 0;
    return order;
}

std::optional<Order> Model::press_in_words(vt::KeyEvent key, Deadline now) {
    auto& current = std::get<mode::Answering>(mode);
    if (cancels(key)) {
        current.words.reset();
        follow_proposal();
    } else if (key != vt::KeyEvent{vt::key::enter}) {
        if (!current.words->press(key) && keys.action_for(key) == Action::compose)
            return Order{Action::compose};
    } else if (!trimmed(current.words->text()).empty() && may_answer(now)) {
        const auto words = std::exchange(current.words, std::nullopt)->text();
        return current.sheet.question() ? finish_if(current.sheet.write(words))
                                        : send_answer("reject", {{"text", words}});
    }
    return std::nullopt;
}

} // namespace muntin::ui
