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
    // What the selected pane found for sought().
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
    std::optional<std::string_view> sought() const;

    // The sessions that have a proposal, the one that has waited longest first.
    std::vector<const protocol::SessionInfo*> proposers() const;
    // Tells which proposal, if any, has just been drawn, and whether the end of its subject was in sight.
    void note_shown(const protocol::Proposal* proposal, bool whole, Deadline now = Clock::now());

    // Shows the layout, and selects one of its sessions.
    void tile(config::SavedLayout layout);
    void start_creating(const std::string& profile, std::string folder);

    // Not for InPane, whose keys are the program's.
    std::optional<Order> press(vt::KeyEvent key, Deadline now = Clock::now());
    void paste(std::string_view text);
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
    };

    void move_selection(int step);

    // In model_keys.cpp.
    std::optional<Order> browse(vt::KeyEvent key, Deadline now);
    std::optional<Order> act_on_selected(Action action, Deadline now);
    std::optional<Order> press_in(mode::Stranded&, vt::KeyEvent key);
    std::optional<Order> press_in(mode::Help& help, vt::KeyEvent key);
    std::optional<Order> press_in(mode::Confirming& question, vt::KeyEvent key, Deadline now);
    std::optional<Order> press_in(mode::Picking& picking, vt::KeyEvent key);
    std::optional<Order> press_in(mode::Creating& creating, vt::KeyEvent key);
    std::optional<Order> press_in(mode::Searching& searching, vt::KeyEvent key);
    std::optional<Order> press_in(mode::Typing& typing, vt::KeyEvent key);

    // In model_answering.cpp.
    void follow_proposal();
    void start_answering(const protocol::SessionInfo& session);
    bool may_answer(Deadline now);
    std::optional<Order> enter_answer_mode();
    std::optional<Order> answer(Action action, Deadline now);
    std::optional<Order> allow(Action action);
    std::optional<Order> send_answer(std::string operation, json::object arguments = {});
    std::optional<Order> finish_if(bool complete);
    std::optional<Order> press_in_answer_mode(vt::KeyEvent key, Deadline now);
    std::optional<Order> press_in_words(vt::KeyEvent key, Deadline now);

    std::vector<protocol::SessionInfo> m_sessions;
    std::string m_selected;
    // By session id, for those whose tab the user has chosen.
    std::map<std::string, Tab> m_tabs;
    // Once Enter has committed it.
    std::string m_sought;
    Shown m_shown;
};

} // namespace muntin::ui
