#pragma once

#include "base/standby.hpp"
#include "ui/dashboard/compositor.hpp"
#include "ui/full_view.hpp"

namespace muntin::ui {

struct CheckRun;
namespace review {
struct Review;
}

// The parts of a running dashboard, which an Intent works with.
class App {
public:
    enum class Exit { not_yet, quit, quit_and_cancel, close_all };

    App(client::Context& its_context, Path its_folder, Callback draw_now, Callback its_draw_soon)
        : context(its_context), folder(std::move(its_folder)), draw_soon(std::move(its_draw_soon)),
          display(std::move(draw_now)) {}
    App(const App&) = delete;
    App& operator=(const App&) = delete;
    ~App();

    client::Context& context;
    // New sessions start in this folder.
    Path folder;
    Callback draw_soon;
    Model model;
    Display display;
    Compositor compositor{context, display, model, draw_soon};
    // One session has the whole terminal while this is set.
    std::optional<FullView> handoff;
    Exit exit = Exit::not_yet;
    // This is notified whenever the model may have changed.
    Condition drawn;
    // Detection has finished, and has found no multiplexer.
    bool plain_terminal = false;
    // An editor has had the terminal, so the keys that came in the same read were meant for it.
    bool drops_typed_ahead = false;
    // The latest of each session, by its id.
    std::map<std::string, std::shared_ptr<CheckRun>> checks;
    // These go by their session's target.
    std::map<std::string, std::shared_ptr<review::Review>> reviews;
    // This has the repository of each landing that has been asked for and has not ended, oldest first.
    std::list<std::optional<std::string>> landing_line;
    Condition landing_line_moved;

    void fail(std::string cause);
    // Runs the work now, and shows its failure as a message.
    void guarded(const Callback& work);
    // Runs the work in a task, so that keys never wait for it, and then draws.
    void in_background(Callback work);
    // Such work also waits for its turn, since opening two panes for one press too many would be no help.
    void in_background_alone(Callback work);
    // Runs the work now. If the dashboard goes before it has ended, muntin is run with these words in its place, since
    // a popup or a sidebar is closed without a thought. So it must be work that can be begun again.
    void see_through(const std::vector<std::string>& words, const Callback& work);
    // Runs the work on all the sessions at once, in the background, with `progress` as the message meanwhile. What it
    // returns for each, and how any failed, then make one message.
    void for_each(std::vector<protocol::SessionInfo> sessions,
                  std::function<std::string(const protocol::SessionInfo&)> work, const std::string& progress = "");

    // Actions and modes call the runtime only in the background.
    template <typename Op>
    typename Op::Result call(const Op& request) {
        return context.runtime().call(request);
    }

    // Takes up the config's keys and colours.
    void apply_config();
    // Blocks while another program has the terminal.
    void lend_terminal(const Callback& program);
    void edit_file(const Path& file);

    // While the result exists, quitting waits, since it would lose the user's work.
    std::shared_ptr<const void> hold_exit() const { return m_exit_hold; }
    bool exit_is_held() const { return m_exit_hold.use_count() > 1; }
    void drop_exit_holds() { m_exit_hold = std::make_shared<char>(); }

    void begin_handoff(const protocol::SessionInfo& session);
    // Ends the handoff if the user has left or the program has ended. A view cannot be destroyed by its own handlers.
    void settle_handoff();
    void end_handoff();

private:
    void renew_finisher();

    std::string m_handoff_name;
    bool m_handoff_over = false;
    bool m_alone_running = false;
    std::shared_ptr<const void> m_exit_hold = std::make_shared<char>();
    Condition m_alone_done;
    // These are command lines for a shell, oldest first.
    std::list<std::string> m_unfinished;
    std::unique_ptr<Standby> m_finisher;
    TaskGroup m_tasks;
};

// Sends the intent's request, which types through the gate, and fails unless that was delivered.
void call_gate(App& app, const Intent& intent);
void open_layout(App& app, const std::string& name);

} // namespace muntin::ui
