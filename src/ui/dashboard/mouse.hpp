#pragma once

#include "ui/dashboard/compositor.hpp"

namespace muntin::ui {

// What the mouse does in the dashboard: clicks, the wheel, and a drag that copies.
class Mouse {
public:
    // `press` is given the keys that a click stands for. `on_change` asks for the dashboard to be drawn.
    Mouse(Model& model, Compositor& compositor, Display& display, std::function<void(vt::KeyEvent)> press,
          Callback on_change)
        : m_model(model), m_compositor(compositor), m_display(display), m_press(std::move(press)),
          m_on_change(std::move(on_change)) {}

    // An event that is meant for the program with the keyboard is added to its viewer's input.
    void handle(const vt::MouseEvent& event);

private:
    // The left button is down, and went down in this session's pane.
    struct Drag {
        std::string session_id;
        Point start;
        bool dragged = false;
    };

    bool give_to_program(vt::MouseEvent event);
    void turn_wheel(Point at, int lines);
    void press_at(Point at);
    void drag_to(Point at);
    void release();
    // Null if there is no pane there.
    const Arrangement::Tile* tile_at(Point at) const;

    Model& m_model;
    Compositor& m_compositor;
    Display& m_display;
    std::function<void(vt::KeyEvent)> m_press;
    Callback m_on_change;
    std::optional<Drag> m_drag;
};

} // namespace muntin::ui
