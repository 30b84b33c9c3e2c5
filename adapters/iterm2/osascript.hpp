#pragma once

#include "adapters/common.hpp"
#include "base/task.hpp"

namespace muntin::adapters::iterm2 {

// The error numbers that a script raises about the session that it was given.
enum class Refusal { no_such_session = 9001, owned_by_tmux = 9002, no_room = 9003, locked = 9004 };

// Runs the scripts in scripts/, one at a time.
class Osascript {
public:
    Osascript(Server server, Environment environment);

    const Server& server() const { return m_server; }

    // The first word names the script. Returns its result, or throws the error given for its refusal.
    std::string run(const std::vector<std::string>& words, const std::map<Refusal, Error>& refusals = {});

private:
    CommandResult run_in_turn(const Command& command);

    Server m_server;
    Environment m_environment;
    bool m_denied = false;
    // Shared with the call in flight, whose task may be cancelled after this object has gone.
    struct Turn {
        bool taken = false;
        Condition freed;
    };
    std::shared_ptr<Turn> m_turn = std::make_shared<Turn>();
};

} // namespace muntin::adapters::iterm2
