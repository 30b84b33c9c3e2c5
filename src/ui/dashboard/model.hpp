#pragma once

#include "base/loop.hpp"
#include "config/config.hpp"
#include "ui/dashboard/modes.hpp"
#include "ui/dashboard/tab.hpp"
#include "ui/pager.hpp"

#include <map>

namespace muntin::ui {

// In the order in which the selection moves. It wraps, so the proposals at the top of the list can come last here,
// where a request that arrives changes no session's position.
enum class Group { live, queued, other_panes, persisted, proposals };

// `proposals` only for a filed request. A session that has a proposal is listed there as well as in its own group.
Group group_of(const protocol::SessionInfo& session);

// Something that a key asked for and the model cannot do itself.
struct Order {
    Action action;
    // The session that it applies to, as it was when the user decided.
    std::optional<protocol::SessionInfo> session;
    // What was picked, or empty to ask for the choices; a prompt; or the operation that gives an answer.
    std::string choice;
    // For that operation.
    json::object arguments;
};

// What a key would do in the present mode. There is no way to give a key a meaning without its effect.
struct KeyMeaning {
    template <typename Run>
    KeyMeaning(KeyEffect its_effect, Run body) : effect(its_effect) {
        if constexpr (std::is_void_v<std::invoke_result_t<Run>>)
            run = [body = std::move(body)] { return body(), std::optional<Order>(); };
        else
            run = std::move(body);
    }

    KeyEffect effect;
    std::function<std::optional<Order>()> run;
};

// Shown in place of the hints until the next key.
struct Message {
    std::string text;
    bool error = false;
};

// All that the dashboard shows, and what keys do to it. It knows no terminal and no runtime.
class Model {
public:
    Mode mode;
    KeyTable keys;
    std::optional<Message> message;
    // The one that we are in; empty in a plain terminal.
    std::string multiplexer;
    std::vector<std::string> agents_on_path;
    std::optional<int> max_live;
    // Several sessions at once: a built-in layout if it has no leaves, and then over the live sessions.
    std::optional<config::SavedLayout> tiling;
    // Columns that the user has added to the list.
    int list_adjustment = 0;
    LineEditor input;
    // What the selected pane found for search_text().
    MatchCount matches;
    bool search_lacks_history = false;
    // In seconds since 1970, for the ages of proposals.
    std::int64_t wall_time = 0;

    template <typename Wanted>
    bool in() const {
        return std::holds_alternative<Wanted>(mode);
    }

    const std::vector<protocol::SessionInfo>& sessions() const { return m_sessions; }
    // The selection stays on its session, or if that has gone, in its place.
    void set_sessions(std::vector<protocol::SessionInfo> sessions);
    const protocol::SessionInfo* find(std::string_view id) const;
    // Lists one that we have just started, and selects it unless the user has gone on to something else.
    void welcome(const protocol::SessionInfo& session);
    // Puts a prompt that was not delivered in the input line, if that is empty and still the same session's. Otherwise
    // it is only remembered there, and this is false.
    bool give_back(const protocol::SessionInfo& session, const std::string& text);
    // A session that was started now would have to wait.
    bool would_queue() const;

    const protocol::SessionInfo* selected() const { return find(m_selected); }
    void select(const std::string& id);

    Tab tab_of(const protocol::SessionInfo& session) const;
    // For the selected session.
    void show_tab(Tab tab);
    // Nothing when there is no search.
    std::optional<std::string_view> search_text() const;

    // The sessions that have a proposal, the one that has waited longest first.
    std::vector<const protocol::SessionInfo*> proposers() const;
    // Tells which proposal, if any, has just been drawn, and whether the end of its subject was in sight.
    void note_shown(const protocol::Proposal* proposal, bool whole, Deadline now = Clock::now());

    // Shows the layout, and selects one of its sessions.
    void tile(config::SavedLayout layout);
    void start_creating(const std::string& profile, std::string folder);
    // Closes the form, whose session has started.
    void finish_creating();

    // Not for InPane, whose keys are the program's.
    std::optional<Order> press(vt::KeyEvent key, Deadline now = Clock::now());
    void paste(std::string_view text, Deadline now = Clock::now());
    // A sentence that began in a program may go on at the list.
    void note_program_input(const vt::InputEvent& event, Deadline now = Clock::now());
    // False if the click has unlocked the keys, and must do no more.
    bool note_click();
    // Does at once what the key means, since no sentence holds a click.
    std::optional<Order> click(vt::KeyEvent key, Deadline now = Clock::now());
    // When to call `note_pause`, if no input has come by then and none is unread.
    Deadline pause_at() const { return m_pause_at; }
    std::optional<Order> note_pause();
    // The key that will act at the pause.
    std::optional<vt::KeyEvent> waiting_key() const;
    // Leaves the mode, and ignores keys until Esc. Whatever closes a mode without being asked to must call this.
    void lock(std::string reason);
    const std::optional<std::string>& lock_reason() const { return m_lock; }

    // The line that typing goes to; null if keys are commands.
    LineEditor* editor();
    // What the arrows scroll now, in help or in answer mode; null elsewhere.
    Scroll* scroll();
    // Why the action does not apply to the selected session, if it does not.
    std::optional<std::string> why_not(Action action) const;
    void fail(std::string cause) { message = {std::move(cause), true}; }

private:
    struct Shown {
        std::string id;
        AgentText subject;
        Deadline since;
        bool whole = false;

        bool operator==(const Shown&) const = default;
    };

    struct WaitingKey {
        vt::KeyEvent key;
        // The index of the mode in which it was pressed.
        std::size_t mode;
        std::function<std::optional<Order>()> run;
    };

    void move_selection(int step);

    // In model_input.cpp.
    bool take_back();
    bool is_escape_and_key(vt::KeyEvent key);
    KeyMeaning refusal(std::string reason);

    // In model_keys.cpp.
    KeyMeaning meaning_of(vt::KeyEvent key, Deadline now);
    KeyMeaning meaning_in(mode::Browsing&, vt::KeyEvent key, Deadline now);
    static KeyMeaning meaning_in(mode::InPane&, vt::KeyEvent key, Deadline now);
    KeyMeaning meaning_in(mode::Help& help, vt::KeyEvent key, Deadline now);
    KeyMeaning meaning_in(mode::Confirming& question, vt::KeyEvent key, Deadline now);
    KeyMeaning meaning_in(mode::Picking& picking, vt::KeyEvent key, Deadline now);
    KeyMeaning meaning_in(mode::Creating& creating, vt::KeyEvent key, Deadline now);
    KeyMeaning meaning_in(mode::Searching& searching, vt::KeyEvent key, Deadline now);
    KeyMeaning meaning_in(mode::Typing& typing, vt::KeyEvent key, Deadline now);
    KeyMeaning leaving(KeyEffect effect);
    std::optional<Order> act_on(Action action, const protocol::SessionInfo& session);

    // In model_answering.cpp.
    KeyMeaning meaning_in(mode::Answering& current, vt::KeyEvent key, Deadline now);
    KeyMeaning meaning_in_words(mode::Answering& current, vt::KeyEvent key, Deadline now);
    void follow_proposal();
    void start_answering(const protocol::SessionInfo& session);
    std::optional<std::string> why_not_answer(Deadline now) const;
    KeyMeaning for_shown_proposal(KeyMeaning meaning, Deadline now);
    KeyMeaning enter_answer_mode();
    KeyMeaning answer(Action action, Deadline now);
    KeyMeaning allow(Action action);
    Order send_answer(std::string operation, json::object arguments = {});
    std::optional<Order> fill_in(const std::function<bool(AnswerSheet&)>& change);

    std::vector<protocol::SessionInfo> m_sessions;
    std::string m_selected;
    // By session id, for those whose tab the user has chosen.
    std::map<std::string, Tab> m_tabs;
    // Once Enter has committed it.
    std::string m_search_text;
    Shown m_shown;
    // When each proposal was first listed, by its id.
    std::map<std::string, Deadline> m_listed;
    // The user has moved the selection since the last drawing.
    bool m_moved = false;
    TypingGuard m_guard;
    Deadline m_pause_at = never;
    std::optional<WaitingKey> m_waiting;
    std::optional<std::string> m_lock;
};

} // namespace muntin::ui
