#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace muntin::runtime {

// How far one run of a session has come: queued, running or ended. Only the steps below move it on.
class LifeCycle {
public:
    // The same, spelled out as it is stored and as `status` prints it.
    struct Facts {
        // Its place in the queue, which it keeps if it ends there.
        std::optional<std::int64_t> ticket;
        bool stop_asked = false;
        bool ended = false;
        std::optional<int> exit_code;
        bool stopped = false;
        bool interrupted = false;
        std::optional<std::string> failure;
        bool archived = false;
    };

    LifeCycle() = default;
    // Facts that cannot be true of the phase are left out.
    explicit LifeCycle(const Facts& facts);
    Facts facts() const;

    bool queued() const { return !m_removed && std::holds_alternative<Queued>(m_phase); }
    // The user wants it to end, and it has yet to.
    bool stopping() const { return facts().stop_asked; }
    bool ended() const { return std::holds_alternative<Ended>(m_phase); }
    // It has been forgotten, and only a request that was waiting still has it. A pane is released while it runs.
    bool removed() const { return m_removed; }

    void admit();
    // An ended session is no longer counted as interrupted, so that `resume --all` leaves it.
    void ask_to_stop();
    // The run counts as failed, however its program ends.
    void fail(std::string reason);
    void end(std::optional<int> exit_code, bool from_outside);
    void archive();
    void remove() { m_removed = true; }

private:
    struct Running {
        bool stop_asked;
        std::optional<std::string> failure;
    };
    struct Queued {
        std::int64_t ticket;
        bool stop_asked;
    };
    struct Ended {
        enum class Cause { own, stopped, interrupted };

        Cause cause;
        std::optional<std::int64_t> ticket;
        std::optional<int> exit_code;
        std::optional<std::string> failure;
        bool archived;
    };

    std::variant<Running, Queued, Ended> m_phase;
    bool m_removed = false;
};

} // namespace muntin::runtime
