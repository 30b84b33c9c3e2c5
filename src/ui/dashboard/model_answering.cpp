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

bool offer_the_same(const Proposal& one, const Proposal& other) {
    return std::ranges::equal(one.questions, other.questions, [](const Question& first, const Question& second) {
        return std::ranges::equal(first.options, second.options,
                                  [](const auto& left, const auto& right) { return left.label == right.label; });
    });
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
    auto listed = std::exchange(m_listed, {});
    for (const auto& session : m_sessions) {
        if (session.dialog)
            m_listed.insert(*listed.try_emplace(session.dialog->id, now).first);
    }
    const bool moved_to = std::exchange(m_moved, false) && proposal && proposal->id != m_shown.id;
    if (!proposal)
        m_shown = {};
    // A proposal that the user went to has not taken the place of another.
    else if (moved_to)
        m_shown = {proposal->id, proposal->subject, listed.try_emplace(proposal->id, now).first->second, whole};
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
        if (!offer_the_same(current->proposal, *dialog))
            current->sheet = AnswerSheet(dialog->questions);
        current->proposal = *dialog;
    } else if (current->words) {
        // The rest of what is being typed must not be taken for commands.
        fail("the proposal has gone; Esc leaves");
    } else if (!current->sent) {
        mode = mode::Browsing();
        lock("the proposal has gone");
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

KeyMeaning Model::enter_answer_mode() {
    const auto waiting = proposers();
    if (waiting.empty())
        return refusal("nothing is waiting for an answer");
    const auto& session = selected()->dialog ? *selected() : *waiting.front();
    if (!session.dialog->answerable)
        return {
            KeyEffect::hand_over, [this, id = session.id]() -> std::optional<Order> {
                select(id);
                return find(id) && find(id)->live() ? std::optional(Order{Action::use_pane, *find(id)}) : std::nullopt;
            }};
    return {keys.binding(Action::answer).effect, [this, &session] {
                select(session.id);
                start_answering(session);
            }};
}

std::optional<std::string> Model::why_not_answer(Deadline now) const {
    const auto* session = selected();
    const auto* current = std::get_if<mode::Answering>(&mode);
    if (current && (!session || !session->dialog || session->dialog->id != current->proposal.id))
        return "the proposal has gone; Esc leaves";
    if (!session || !session->dialog)
        return session ? formatted("{} is waiting for no answer", session->name) : "nothing is waiting for an answer";
    if (m_shown.id != session->dialog->id)
        return "there is no room to show this proposal; make the terminal larger, or open the session";
    if (now < m_shown.since + time_to_be_seen)
        return "this has only just appeared; read it, and press the key again";
    return std::nullopt;
}

// The key may wait before it acts, and must then find on screen exactly what was there when it was pressed.
KeyMeaning Model::for_shown_proposal(KeyMeaning meaning, Deadline now) {
    if (auto reason = why_not_answer(now))
        return {meaning.effect == KeyEffect::send_answer ? KeyEffect::text : KeyEffect::none,
                refusal(*std::move(reason)).run};
    return {
        meaning.effect,
        [this, run = std::move(meaning.run), shown = m_shown, seen = *selected()->dialog]() -> std::optional<Order> {
            if (!why_not_answer(never) && m_shown == shown && selected()->dialog->subject == seen.subject &&
                offer_the_same(*selected()->dialog, seen))
                return run();
            fail("the proposal changed after the key was pressed, so nothing was sent");
            return std::nullopt;
        }};
}

Order Model::send_answer(std::string operation, json::object arguments) {
    if (auto* current = std::get_if<mode::Answering>(&mode))
        current->sent = true;
    arguments["proposal"] = m_shown.id;
    return {Action::answer, *selected(), std::move(operation), std::move(arguments)};
}

KeyMeaning Model::answer(Action action, Deadline now) {
    if (auto reason = why_not_answer(now))
        return refusal(*std::move(reason));
    const auto& proposal = *selected()->dialog;
    // Not opened at once: a second press of the key would then go to the agent's own dialog.
    if (!proposal.answerable)
        return refusal(formatted("this can be answered only in the session; {} opens it", keys.label(Action::answer)));
    if (proposal.kind != "survey" && action != Action::deny)
        return for_shown_proposal(allow(action), now);
    const auto deny = [this] {
        const auto* current = std::get_if<mode::Answering>(&mode);
        if (selected()->dialog->kind == "survey")
            return send_answer("dismiss-survey");
        if (current && (current->sheet.page() > 0 || current->proposal.page > 1))
            return send_answer("answer", {{"skip_rest", true}, {"replies", current->sheet.replies(true)}});
        return send_answer("reject");
    };
    return for_shown_proposal({keys.binding(action).effect, deny}, now);
}

KeyMeaning Model::allow(Action action) {
    const auto& proposal = *selected()->dialog;
    if (auto unseen = protocol::why_unseen(proposal))
        return refusal(*std::move(unseen));
    if (action == Action::allow_for_session && !proposal.tool)
        return refusal("only a permission can be allowed for the session");
    return {keys.binding(action).effect, [this, action]() -> std::optional<Order> {
                const bool question = selected()->dialog->kind == "question";
                if (!question && m_shown.whole)
                    return send_answer("approve", {{"for_session", action == Action::allow_for_session}});
                if (!in<mode::Answering>())
                    start_answering(*selected());
                if (question)
                    return fill_in([](AnswerSheet& sheet) { return sheet.pick(0); });
                fail(formatted("see all of it before allowing it; {} scrolls", keys.label(Action::next)));
                return std::nullopt;
            }};
}

// `change` returns true if the sheet is complete.
std::optional<Order> Model::fill_in(const std::function<bool(AnswerSheet&)>& change) {
    auto& current = std::get<mode::Answering>(mode);
    const auto page = current.sheet.page();
    if (change(current.sheet))
        return send_answer("answer", {{"replies", current.sheet.replies()}});
    if (current.sheet.page() != page)
        current.scroll.first_row = 0;
    return std::nullopt;
}

KeyMeaning Model::meaning_in(mode::Answering& current, vt::KeyEvent key, Deadline now) {
    if (current.words)
        return meaning_in_words(current, key, now);
    const auto& sheet = current.sheet;
    const auto action = keys.action_for(key);
    const auto position = position_of(key);
    if (cancels(key) || action == Action::quit || action == Action::answer)
        return leaving(KeyEffect::view);
    if (key == vt::KeyEvent{vt::key::tab, vt::modifier::shift} && sheet.question()) {
        if (sheet.page() == 0 && current.proposal.page != 1 && current.proposal.pages > 1)
            return for_shown_proposal({KeyEffect::act,
                                       [this] {
                                           return send_answer("answer", {{"back", true}});
                                       }},
                                      now);
        return {KeyEffect::move, [this] { return fill_in([](AnswerSheet& each) { return each.go_back(), false; }); }};
    }
    if (action == Action::input)
        return {KeyEffect::open, [&current] { current.words.emplace().set(current.sheet.words()); }};
    if (action == Action::allow || action == Action::allow_for_session || action == Action::deny)
        return answer(*action, now);
    if (!position && key != vt::KeyEvent{vt::key::enter})
        return {Scroll().follow(action) ? KeyEffect::move : KeyEffect::none,
                [&current, action] { current.scroll.follow(action); }};
    if (!sheet.question())
        return refusal(formatted("this is no question; {} allows it and {} denies it", keys.label(Action::allow),
                                 keys.label(Action::deny)));
    if (position ? *position >= sheet.question()->options.size() : !sheet.answered())
        return refusal(position ? formatted("there is no option {}", *position + 1) : "choose an option first");
    const auto change = [position](AnswerSheet& each) { return position ? each.pick(*position) : each.confirm(); };
    // Until the last question is answered, a choice stays on the sheet and can be changed.
    auto trial = sheet;
    return for_shown_proposal(
        {change(trial) ? KeyEffect::act : KeyEffect::move, [this, change] { return fill_in(change); }}, now);
}

KeyMeaning Model::meaning_in_words(mode::Answering& current, vt::KeyEvent key, Deadline now) {
    if (key == vt::KeyEvent{vt::key::enter} && !trimmed(current.words->text()).empty()) {
        const auto send = [this]() -> std::optional<Order> {
            auto& answering = std::get<mode::Answering>(mode);
            const auto words = std::exchange(answering.words, std::nullopt)->text();
            if (answering.sheet.question())
                return fill_in([&](AnswerSheet& sheet) { return sheet.write(words); });
            return send_answer("reject", {{"text", words}});
        };
        return for_shown_proposal({KeyEffect::send_answer, send}, now);
    }
    return {KeyEffect::text, [this, &current, key]() -> std::optional<Order> {
                if (cancels(key)) {
                    current.words.reset();
                    if (why_not_answer(never))
                        mode = mode::Browsing();
                } else if (!current.words->press(key) && keys.action_for(key) == Action::compose) {
                    return Order{Action::compose};
                }
                return std::nullopt;
            }};
}

} // namespace muntin::ui
