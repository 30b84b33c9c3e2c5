#pragma once

#include "config/config.hpp"
#include "protocol/list_order.hpp"
#include "ui/dashboard/action.hpp"
#include "ui/dashboard/shown_proposal.hpp"
#include "ui/dashboard/tabs.hpp"
#include "ui/pager.hpp"

#include <map>
#include <set>

namespace muntin::ui {

// A message is shown in place of the hints until the next key.
struct Message {
    std::string text;
    bool error = false;
    // It is about a prompt that did not get through to this session, named as by `who_is`.
    std::string about_prompt_of;
};

// All that the dashboard shows, and what keys do to it. It knows no terminal and no runtime.
class Model {
public:
    KeyTable keys;
    std::optional<Message> message;
    // This is empty in a plain terminal.
    std::string multiplexer;
    // A sidebar has only the list, and its sessions are opened elsewhere.
    bool sidebar = false;
    std::vector<std::string> agents_on_path;
    std::optional<int> max_live;
    protocol::NumberKeys numbers;
    // A tiling shows several sessions at once. One with no leaves is a built-in layout of the live sessions.
    std::optional<config::SavedLayout> tiling;
    // The user has added this many columns to the list.
    int list_adjustment = 0;
    // The input line keeps its history between openings.
    LineEditor input;
    // Enter in the search line keeps its text here, until the selection or the tab changes.
    std::string kept_search;
    // The selected pane found these for search_text().
    MatchCount matches;
    bool search_lacks_history = false;
    // Ages count up to this time, in seconds since 1970.
    std::int64_t wall_time = 0;
    ShownProposal shown;
    // This dashboard is landing these sessions, and each is at that step.
    std::map<protocol::SessionId, std::string> landings;

    Model() { leave_mode(); }

    Mode& mode() const { return *m_mode; }
    template <typename Wanted>
    Wanted* mode_as() const {
        return dynamic_cast<Wanted*>(m_mode.get());
    }
    void enter_mode(std::shared_ptr<Mode> mode) { m_mode = std::move(mode); }
    void leave_mode();
    bool at_list() const;
    // Gives the keyboard to the selected session's program.
    void enter_pane();
    bool in_pane() const;

    const std::vector<protocol::SessionInfo>& sessions() const { return m_sessions; }
    // The selection stays on its session, or if that has gone, in its place.
    void set_sessions(std::vector<protocol::SessionInfo> sessions);
    const protocol::SessionInfo* find(std::string_view id) const;
    // Lists a session that we have just started, and selects it unless the user has gone on to something else.
    void add_started(const protocol::SessionInfo& session);
    // A session that was started now would have to wait.
    bool would_queue() const;
    // Returns the sessions that have a proposal, the one that has waited longest first.
    std::vector<const protocol::SessionInfo*> proposers() const;

    const protocol::SessionInfo* selected() const { return find(m_selected); }
    const std::string& selected_id() const { return m_selected; }
    void select(const std::string& id);
    void move_selection(int step);

    // A mark stays with its session through a rename or a resume.
    bool is_marked(const protocol::SessionInfo& session) const { return m_marks.contains(session.target()); }
    std::vector<const protocol::SessionInfo*> marked() const;
    void toggle_mark();
    void clear_marks() { m_marks.clear(); }

    const Tab& tab_of(const protocol::SessionInfo& session) const;
    // Sets the selected session's tab.
    void show_tab(const Tab& tab);
    std::optional<std::string_view> search_text() const { return m_mode->search_text(*this); }
    // Shows the layout, and selects one of its sessions.
    void tile(config::SavedLayout layout);
    void fail(std::string cause) { message = {std::move(cause), true}; }

    // Input comes in here, in model_input.cpp. The keys of a program that has the keyboard are only noted.
    std::optional<Intent> press(vt::KeyEvent key, Deadline now = Clock::now());
    void paste(std::string_view text, Deadline now = Clock::now());
    // A sentence that began in a program may go on at the list.
    void note_program_input(const vt::InputEvent& event, Deadline now = Clock::now());
    // Whatever gives the keyboard to a session's program must call this.
    void note_hand_over(const protocol::SessionInfo& session, Deadline now = Clock::now());
    // From a hand-over to the first pause, keys were not typed at what the program shows, so no dialog may get them.
    bool shields_dialog() const { return m_hand_over && m_hand_over->met_dialog; }
    // Returns false if the click has unlocked the keys, and must do no more.
    bool note_click();
    // Does at once what the key means, since no sentence holds a click.
    std::optional<Intent> click(vt::KeyEvent key, Deadline now = Clock::now());
    // `note_pause` is due then, if no input has come meanwhile and none is unread.
    Deadline pause_at() const { return m_pause_at; }
    std::optional<Intent> note_pause();
    // Returns the key that will act at the pause.
    const vt::KeyEvent* waiting_key() const { return m_waiting ? &m_waiting->key : nullptr; }
    // Leaves the mode, and ignores keys until Esc. Whatever closes a mode without being asked to must call this.
    void lock(std::string reason);
    const std::optional<std::string>& lock_reason() const { return m_lock; }

    // Modes and actions use these to give a key its meaning.
    Deadline pressed_at() const { return m_pressed_at; }
    void request(Intent intent) { m_intent = std::move(intent); }
    KeyMeaning refusal(std::string reason);
    KeyMeaning leaving();

private:
    struct WaitingKey {
        vt::KeyEvent key;
        std::weak_ptr<Mode> mode;
        Callback run;
    };

    struct HandOver {
        std::string session_id;
        // This stays set if the dialog closes, since half a sentence is no use to the program.
        bool met_dialog = false;
    };

    void look_for_dialog();
    void tell_mode() { std::shared_ptr<Mode>(m_mode)->follow_sessions(*this); }
    std::optional<Intent> run(const Callback& meaning);
    bool take_back();
    bool is_escape_and_key(vt::KeyEvent key);

    // A mode may close itself, so whoever runs its code holds a copy of this.
    std::shared_ptr<Mode> m_mode;
    std::vector<protocol::SessionInfo> m_sessions;
    protocol::ListOrder m_order;
    std::string m_selected;
    std::set<std::string> m_marks;
    // If a run of keys turns out to be a sentence, the marks that it made are undone.
    std::set<std::string> m_marks_at_pause;
    // These are the tabs that the user has chosen, by session id.
    std::map<std::string, const Tab*> m_tabs;
    TypingGuard m_guard;
    Deadline m_pressed_at;
    Deadline m_pause_at = never;
    std::optional<WaitingKey> m_waiting;
    // This is set until the first pause after a program got the keyboard.
    std::optional<HandOver> m_hand_over;
    std::optional<std::string> m_lock;
    std::optional<Intent> m_intent;
};

} // namespace muntin::ui
