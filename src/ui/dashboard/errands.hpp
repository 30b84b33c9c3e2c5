#pragma once

#include "client/context.hpp"
#include "ui/dashboard/model.hpp"
#include "vt/palette.hpp"

namespace muntin::ui {

// The dashboard's orders that need the runtime or a multiplexer. Each runs in a task, so keys never wait for one,
// and leaves its result or its failure in the model.
class Errands {
public:
    // `on_done` follows each errand. `on_in_the_way` means that we are a popup, over the pane that the user has gone
    // to.
    Errands(client::Context& context, Model& model, Path folder, Callback on_done, Callback on_in_the_way)
        : m_context(context), m_model(model), m_folder(std::move(folder)), m_on_done(std::move(on_done)),
          m_on_in_the_way(std::move(on_in_the_way)) {}

    // These open a picker.
    void offer_profiles();
    void offer_layouts();
    void offer_form(const std::string& profile);

    void create(const CreateForm& form, Size size, const std::vector<vt::PaletteEntry>& palette);
    // Ends what `create` has begun, with its set-up.
    void cancel_start();
    void lay_out(const std::string& name);
    void show_in_pane(const protocol::SessionInfo& session, Size terminal);
    void end(Action action, const protocol::SessionInfo& session);
    void resume(const protocol::SessionInfo& session);
    void fork(const protocol::SessionInfo& session);
    void adopt(const protocol::SessionInfo& session);
    void toggle_yolo(const protocol::SessionInfo& session);
    // Text that is not delivered goes back to the input line.
    void send(const protocol::SessionInfo& session, const std::string& text);
    // The latest held prompt goes back there too.
    void withdraw(const protocol::SessionInfo& session);
    // Any other operation of the gate's.
    void ask_gate(const protocol::SessionInfo& session, std::string operation, json::object arguments = {});
    void mark_seen(const protocol::SessionInfo& session);

private:
    void run(Callback errand, Callback then = {});
    // Opening two panes for one press too many would be no help.
    void run_alone(Callback errand);

    client::Context& m_context;
    Model& m_model;
    Path m_folder;
    Callback m_on_done;
    Callback m_on_in_the_way;
    bool m_marking_seen = false;
    bool m_opening = false;
    Condition m_opened;
    // Counts starts and cancellations, so that a start knows whether it is still wanted.
    int m_starts = 0;
    Task m_start;
    TaskGroup m_tasks;
};

} // namespace muntin::ui
