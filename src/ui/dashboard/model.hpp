#pragma once

#include "config/config.hpp"
#include "protocol/session_info.hpp"
#include "ui/dashboard/keys.hpp"
#include "ui/dashboard/picker.hpp"

namespace muntin::ui {

// In the order in which the list shows them.
enum class Group { live, other_panes, persisted };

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
} // namespace mode

using Mode = std::variant<mode::Browsing, mode::InPane, mode::Help, mode::Confirming, mode::Picking>;

// Something that a key asked for and the model cannot do itself.
struct Order {
    Action action;
    // The session that it applies to, as it was when the user decided.
    std::optional<protocol::SessionInfo> session;
    // What was picked; empty to ask for the choices.
    std::string choice;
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

    // Shows the layout, and selects one of its sessions.
    void tile(config::SavedLayout layout);

    // Not for InPane, whose keys are the program's.
    std::optional<Order> press(vt::KeyEvent key);
    void fail(std::string cause) { message = {std::move(cause), true}; }

private:
    std::optional<Order> browse(vt::KeyEvent key);
    std::optional<Order> act_on_selected(Action action);
    void move_selection(int step);

    std::vector<protocol::SessionInfo> m_sessions;
    std::string m_selected;
};

} // namespace muntin::ui
