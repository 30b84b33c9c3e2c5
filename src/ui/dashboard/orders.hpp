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
        Compositor& compositor;
        Handoff& handoff;
        Errands& errands;
        Editing& editing;
    };

    // What becomes of the keys that were typed ahead.
    enum class Then {
        go_on,
        // They were meant for a program that has had the terminal meanwhile.
        drop,
        quit,
        close_all,
    };

    explicit Orders(Parts parts) : m_parts(parts) {}

    // It is known by now that we are in no multiplexer.
    bool plain_terminal = false;

    // A failure is left in the model.
    Then carry_out(const Order& order);

private:
    Then dispatch(const Order& order);
    void create(const std::string& profile);
    void open(Action action, const protocol::SessionInfo& session);
    void move_in_pane(Action action);

    Parts m_parts;
};

} // namespace muntin::ui
