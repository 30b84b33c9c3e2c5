#pragma once

#include "ui/dashboard/compositor.hpp"

namespace muntin::ui {

// The config, and the user's editor, to which the terminal is lent. Failures are thrown.
class Editing {
public:
    Editing(client::Context& context, Model& model, Compositor& compositor, Display& display)
        : m_context(context), m_model(model), m_compositor(compositor), m_display(display) {}

    // Takes up the config's keys and colours.
    void apply_config();
    void reload();

    // Opens the only file that suits the selection, or a picker if there are more.
    void offer_files();
    void edit(const Path& file);
    // Edits the line that is being typed.
    void compose();

private:
    void run_on(const Path& file);

    client::Context& m_context;
    Model& m_model;
    Compositor& m_compositor;
    Display& m_display;
};

} // namespace muntin::ui
