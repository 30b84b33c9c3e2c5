#pragma once

#include "adapters/multiplexer.hpp"

namespace muntin::adapters::iterm2 {

// iTerm2 evaluates expressions in a pane's command, splits it by rules of its own, takes no folder, and keeps the
// command for later splits. So the request waits in a private file, which `muntin launch` uses once.
class Ticket {
public:
    Ticket(const PaneRequest& request, const Caller& caller);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    // Removes the file, unless it was handed over.
    ~Ticket();

    // For iTerm2: muntin's path and a token, and nothing of the request.
    const std::string& command() const { return m_command; }
    void hand_over() { m_file.clear(); }

    struct Contents {
        Path folder;
        std::string name;
        std::string search_path;
        std::vector<std::string> command;
    };

    // Removes the file. Nothing if it has been used already.
    static std::optional<Contents> redeem(std::string_view token);

private:
    std::string m_file;
    std::string m_command;
};

} // namespace muntin::adapters::iterm2
