#pragma once

#include "ui/dashboard/editing.hpp"
#include "ui/dashboard/errands.hpp"
#include "ui/dashboard/handoff.hpp"

namespace muntin::ui {

// Carries out what the model cannot do itself.
class Orders {
public:
    struct Parts {
        Model& model;
        Display& display;
        Stage& stage;
        Handoff& handoff;
        Errands& errands;
        Editing& editing;
    };

    // What becomes of the keys that were typed ahead.
    enum class Then {
        go_on,
        // They are meant for a session that is being started.
        hold,
        // They were meant for a program that has had the terminal meanwhile.
        drop,
        quit,
        close_all,
    };

    // `on_started` is called when the start of a session has worked or failed.
    Orders(Parts parts, Callback on_started) : m_parts(parts), m_on_started(std::move(on_started)) {}

    // It is known by now that we are in no multiplexer.
    bool plain_terminal = false;

    // A failure is left in the model.
    Then carry_out(const Order& order);

private:
    Then dispatch(const Order& order);
    Then create(const std::string& profile);
    void open(Action action, const protocol::SessionInfo& session);
    void move_in_pane(Action action);

    Parts m_parts;
    Callback m_on_started;
};

} // namespace muntin::ui
