#include "agents/tracker.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace muntin::agents {
namespace {

using namespace std::chrono_literals;

// A screen can look idle for a frame or two between the steps of a turn.
constexpr auto settle_time = 300ms;
// A hook runs before the screen shows its effect, and no hook says that the user pressed Esc.
constexpr auto hook_lead = 5s;

// Whether what the screen shows of a dialog agrees with a hook's request.
bool belongs(const Dialog& asked, bool blocking, const Dialog& shown) {
    // A dialog that is held back shows neither its kind nor its subject.
    if (shown.inactive && shown.subject.empty() && shown.options.empty())
        return blocking;
    if (asked.kind != shown.kind || (shown.tool != ToolClass::other && shown.tool != asked.tool))
        return false;
    const auto visible = squeezed(shown.subject.unescaped());
    // With nothing to compare, trust only a hook that takes the answer itself: if it is false, nothing is allowed.
    if (visible.empty() || shown.kind == DialogKind::plan)
        return blocking;
    if (shown.kind == DialogKind::question)
        return std::ranges::any_of(asked.questions, [&](const Question& question) {
            return contains(squeezed(question.text.unescaped()), visible);
        });

    const auto whole = squeezed(asked.subject.unescaped());
    if (shown.cropped)
        return contains(whole, visible);
    if (asked.tool == ToolClass::command)
        return whole == visible && (blocking || shown.wrapped || asked.subject == shown.subject);
    // A file is shown by its relative path, and other tools in their own ways.
    return blocking ? shown.tool == ToolClass::other || whole.ends_with(visible) || contains(visible, whole)
                    : whole == visible || whole.ends_with('/' + visible);
}

void take_request(Dialog& dialog, const Dialog& request) {
    dialog.tool = request.tool;
    dialog.subject = request.subject;
    dialog.folder = request.folder;
    dialog.several = request.several;
    dialog.cropped = dialog.wrapped = false;
}

Dialog out_of_sight(Dialog dialog) {
    dialog.inactive = true;
    return dialog;
}

} // namespace

void Tracker::weigh(Time now) {
    drop_stale_requests(now);
    m_was_up |= m_screen.at_prompt() || m_screen.state == State::busy;
    m_wake_time.reset();
    m_shown_request.reset();

    m_reading = m_screen;
    m_reading.state = follow_turn(follow_start(weigh_state(), now), now);
    m_reading.guess &= witnesses().empty();
    m_reading.paused = m_reading.state == State::error || (m_screen.paused && m_reading.state == m_screen.state);
    if (m_reading.state == State::blocked)
        m_reading.dialog = weigh_dialog();
    number_dialog();
    if (m_reading.dialog && m_reading.dialog->folder.empty() && m_stored && m_stored->first == m_dialog_serial)
        take_request(*m_reading.dialog, m_stored->second);

    // A waiting hook may be what keeps its dialog from being drawn.
    if (!m_screen.dialog && m_screen.draft && !m_requests.empty())
        m_wake_time = std::min(m_wake_time.value_or(Time::max()), m_requests.front().heard + hook_lead);
}

// The state at this instant. Only the screen can make it ready or error; any source can prevent that.
State Tracker::weigh_state() const {
    if (m_screen.state == State::blocked || (m_screen.state == State::busy && !m_screen.guess))
        return m_screen.state;
    if (witness_for(State::blocked))
        return m_screen.draft ? State::unknown : State::blocked;
    if (m_screen.state == State::unknown && std::ranges::count(m_requests, true, &Request::blocking) != 0)
        return State::blocked;
    if (witness_for(State::busy))
        return State::busy;

    const bool said_idle = witness_for(State::ready) || witness_for(State::error);
    if (m_screen.at_prompt() || (m_screen.guess && m_screen.draft && (said_idle || m_hook_ending)))
        return outcome();
    if (m_screen.state == State::starting && m_screen.guess && m_was_up)
        return State::unknown;
    return m_screen.state;
}

// Whether the last turn failed. A reply can quote an error, so the agent's own word comes first.
State Tracker::outcome() const {
    if (m_hook_ending == HookEvent::Kind::turn_failed || witness_for(State::error))
        return State::error;
    const auto ready = witness_for(State::ready);
    if (m_hook_ending || (ready && ready->report.succeeded))
        return State::ready;
    return m_screen.at_prompt() ? m_screen.state : State::ready;
}

// Some agents show their composer for a moment before they ask for trust, and again before they restart.
State Tracker::follow_start(State state, Time now) {
    if (state == State::starting || (m_screen.dialog && m_screen.dialog->kind == DialogKind::trust)) {
        m_coming_up = true;
        m_up_at.reset();
    } else if (m_coming_up && state == State::ready) {
        m_up_at = m_up_at.value_or(now + m_agent->start_delay);
        m_coming_up = now < *m_up_at;
        if (m_coming_up) {
            m_wake_time = m_up_at;
            return State::starting;
        }
    }
    return state;
}

// Counts turns, and keeps one busy until its end is sure.
State Tracker::follow_turn(State state, Time now) {
    const bool asks = m_screen.dialog && (m_screen.dialog->kind == DialogKind::permission ||
                                          m_screen.dialog->kind == DialogKind::question);
    const bool shown_busy = m_screen.state == State::busy && !m_screen.guess;
    const bool titled_busy = m_title_report.state == State::busy && (in_turn() || now >= m_title_since + settle_time);
    if (asks || shown_busy || titled_busy || firmly_said(State::busy)) {
        if (!in_turn()) {
            ++m_turns_started;
            m_hook_ending.reset();
        }
        m_announced.reset();
        m_quiet_since.reset();
        return state;
    }
    if (!in_turn()) {
        if (m_title_report.state == State::busy)
            m_wake_time = m_title_since + settle_time;
        return state;
    }

    // A failure may be retried at once, so its hook does not settle the matter.
    const bool confirmed =
        m_hook_ending == HookEvent::Kind::turn_ended || firmly_said(State::ready) || firmly_said(State::error);
    const bool at_prompt = state == State::ready || state == State::error;
    const bool out_of_view = state == State::unknown && !witness_for(State::blocked);
    if (!at_prompt && !(out_of_view && confirmed)) {
        m_quiet_since.reset();
        return state;
    }

    m_quiet_since = m_quiet_since.value_or(now);
    const Time sure =
        m_announced ? *m_announced + hook_lead : *m_quiet_since + (confirmed && at_prompt ? 0ms : settle_time);
    if (now < sure) {
        m_wake_time = sure;
        return State::busy;
    }
    ++m_turns_ended;
    m_announced.reset();
    m_quiet_since.reset();
    return state;
}

// No hook says that a dialog was answered in the pane, so a request lasts only while the screen bears it out.
void Tracker::drop_stale_requests(Time now) {
    std::erase_if(m_requests, [&](const Request& request) {
        if (m_screen.dialog)
            return request.shown && !belongs(request.dialog, request.blocking, *m_screen.dialog);
        return m_screen.draft && (request.shown || now - request.heard >= hook_lead);
    });
}

Dialog Tracker::weigh_dialog() {
    std::vector<Request*> fitting;
    for (auto& request : m_requests) {
        if (m_screen.dialog ? belongs(request.dialog, request.blocking, *m_screen.dialog) : request.blocking)
            fitting.push_back(&request);
    }
    const auto shown = std::ranges::find(fitting, true, &Request::shown);
    const bool alike =
        std::ranges::all_of(fitting, [&](const Request* each) { return each->dialog == fitting.front()->dialog; });
    // Keys answer whatever is on the screen, so without a hook to take the answer there must be no doubt.
    const bool settled = shown != fitting.end() && (*shown)->blocking;
    if (fitting.empty() || (!alike && !settled)) {
        if (m_screen.dialog)
            return *m_screen.dialog;
        const auto witness = witness_for(State::blocked);
        return out_of_sight({.kind = witness ? witness->report.dialog.value_or(DialogKind::other) : DialogKind::other,
                             .cropped = true});
    }

    Request& request = shown == fitting.end() ? *fitting.front() : **shown;
    request.shown = true;
    m_shown_request = request.id;
    Dialog dialog = m_screen.dialog.value_or(out_of_sight(request.dialog));
    dialog.kind = request.dialog.kind;
    const bool wholly_shown = m_screen.dialog && !dialog.inactive && !dialog.cropped;
    dialog.guarded |= request.dialog.guarded || (request.dialog.perhaps_guarded && !wholly_shown);
    dialog.questions = request.dialog.questions;
    if (request.blocking)
        dialog.hook = request.id;
    // Of several questions, the screen says which is being asked.
    if (dialog.questions.size() <= 1 || (dialog.subject.empty() && !dialog.review))
        take_request(dialog, request.dialog);
    if (!request.dialog.details.empty())
        dialog.details = request.dialog.details;
    return dialog;
}

void Tracker::number_dialog() {
    if (!m_reading.dialog) {
        m_identity.reset();
        return;
    }
    const Dialog& seen = m_screen.dialog ? *m_screen.dialog : *m_reading.dialog;
    Identity identity{formatted("{} {} {} {} {} {}", to_string(seen.kind), to_string(seen.tool), seen.page, seen.review,
                                squeezed(seen.subject.unescaped()), squeezed(seen.details.unescaped())),
                      m_shown_request, m_size, seen.inactive, seen.cropped};
    const auto is_same = [&](const Identity& before) {
        // A hook may come after its dialog is drawn.
        if (!before.request || !identity.request)
            return before.text == identity.text;
        // More or less of a known request shows after a resize, or as the agent finishes drawing it.
        return before.request == identity.request && (before.text == identity.text || before.size != identity.size ||
                                                      before.inactive || (before.cropped && !identity.cropped));
    };
    if (!m_identity || !is_same(*m_identity))
        ++m_dialog_serial;
    else if (!identity.request)
        identity.request = m_identity->request;
    m_identity = std::move(identity);
}

} // namespace muntin::agents
