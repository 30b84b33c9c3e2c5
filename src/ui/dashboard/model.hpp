#pragma once

#include "base/loop.hpp"
#include "config/config.hpp"
#include "protocol/session_info.hpp"
#include "ui/dashboard/answer_sheet.hpp"
#include "ui/dashboard/keys.hpp"
#include "ui/dashboard/line_editor.hpp"
#include "ui/dashboard/picker.hpp"

namespace muntin::ui {

// In the order in which the list shows them.
enum class Group { proposals, live, other_panes, persisted };

// Never `proposals`: a session that has one is listed there as well.
Group group_of(const protocol::SessionInfo& session);

// What the next key means.
namespace mode {
struct Browsing {};
// Keys belong to the selected session's program.
struct InPane {};
struct Help {};
struct Confirming {
    Action action;
    protocol::SessionInfo session;
};
struct Picking {
    Action action;
    Picker picker;
};
// The prompt goes to this session, whatever becomes of the selection.
struct Typing {
    protocol::SessionInfo session;
};
struct Answering {
    std::string session_id;
    protocol::Proposal proposal;
    AnswerSheet sheet;
    // While the user writes an answer of their own, or a reason for refusing.
    std::optional<LineEditor> words;
    int scroll = 0;
    int visible_rows = 1;
    // An answer is on its way, and may bring the next question up.
    bool sent = false;
};
} // namespace mode

using Mode = std::variant<mode::Browsing, mode::InPane, mode::Help, mode::Confirming, mode::Picking, mode::Typing,
                          mode::Answering>;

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
    std::optional<Message> message;
    // The one that we are in; empty in a plain terminal.
    std::string multiplexer;
    std::vector<std::string> agents_on_path;
    // Several sessions at once: a built-in layout if it has no leaves, and then over the live sessions.
    std::optional<config::SavedLayout> tiling;
    // Columns that the user has added to the list.
    int list_adjustment = 0;
    LineEditor input;

    template <typename Wanted>
    bool in() const {
        return std::holds_alternative<Wanted>(mode);
    }

    const std::vector<protocol::SessionInfo>& sessions() const { return m_sessions; }
    // The selection stays on its session, or if that has gone, in its place.
    void set_sessions(std::vector<protocol::SessionInfo> sessions);
    const protocol::SessionInfo* find(std::string_view id) const;

    const protocol::SessionInfo* selected() const { return find(m_selected); }
    void select(const std::string& id);

    // The sessions that have a proposal, the one that has waited longest first.
    std::vector<const protocol::SessionInfo*> proposers() const;
    // Tells which proposal, if any, has just been drawn, and whether the end of its subject was in sight.
    void note_shown(const protocol::Proposal* proposal, bool whole, Deadline now = Clock::now());

    // Shows the layout, and selects one of its sessions.
    void tile(config::SavedLayout layout);

    // Not for InPane, whose keys are the program's.
    std::optional<Order> press(vt::KeyEvent key, Deadline now = Clock::now());
    void paste(std::string_view text);
    void fail(std::string cause) { message = {std::move(cause), true}; }

private:
    struct Shown {
        std::string id;
        AgentText subject;
        Deadline since;
        bool whole = false;
    };

    std::optional<Order> browse(vt::KeyEvent key, Deadline now);
    std::optional<Order> act_on_selected(Action action);
    void move_selection(int step);

    void follow_proposal();
    void start_answering(const protocol::SessionInfo& session);
    bool may_answer(Deadline now);
    std::optional<Order> enter_answer_mode();
    std::optional<Order> answer(Action action, Deadline now);
    std::optional<Order> finish_if(bool complete);
    std::optional<Order> press_in_answer_mode(vt::KeyEvent key, Deadline now);
    std::optional<Order> press_in_words(vt::KeyEvent key);
    std::optional<Order> press_in_input_line(vt::KeyEvent key);

    std::vector<protocol::SessionInfo> m_sessions;
    std::string m_selected;
    Shown m_shown;
};

} // namespace muntin::ui
