#pragma once

#include "ui/dashboard/app.hpp"

namespace muntin::ui {

// What the mouse does in the dashboard: clicks, the wheel, and a drag that copies.
class Mouse {
public:
    // `press` is given the keys that a click stands for.
    Mouse(App& app, std::function<void(vt::KeyEvent)> press) : m_app(app), m_press(std::move(press)) {}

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
    // Returns null if there is no pane there.
    const Arrangement::Tile* tile_at(Point at) const;

    App& m_app;
    Model& m_model = m_app.model;
    Compositor& m_compositor = m_app.compositor;
    std::function<void(vt::KeyEvent)> m_press;
    std::optional<Drag> m_drag;
};

} // namespace muntin::ui
