#pragma once

#include "base/process_table.hpp"
#include "protocol/host_messages.hpp"

namespace muntin::runtime {

// The runtime's way to a session's terminal, whether that is a host of ours or somebody's pane.
// Calls wait, and throw if the terminal cannot be reached.
class Link {
public:
    struct Observer {
        // With the count of keystrokes that came by other ways than a guarded write, where that is known.
        std::function<void(const vt::ScreenImage&, std::uint64_t keystrokes)> on_screen;
        std::function<void(std::string_view)> on_report;
    };

    virtual ~Link() = default;

    // A process on that terminal: for a host, the program.
    virtual std::optional<pid_t> pid() const = 0;
    // Nothing until the terminal has been reached, and after it has gone.
    virtual std::optional<Size> size() const = 0;
    virtual std::vector<ProcessInfo> foreground() const = 0;

    virtual void observe(std::optional<Observer> observer) = 0;
    // Returns once the observer has been given the present screen.
    virtual void refresh() = 0;
    // For as long as the result is held, somebody is waiting for the screen to change.
    virtual std::shared_ptr<const void> attend() { return {}; }

    virtual protocol::Contents read(bool history) = 0;
    virtual protocol::Typed type(protocol::Type input) = 0;
};

} // namespace muntin::runtime
