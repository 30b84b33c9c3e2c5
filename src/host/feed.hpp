#pragma once

#include "protocol/channel.hpp"
#include "vt/terminal.hpp"

namespace muntin::host {

// Decides when one client gets a frame, and what is in it. It keeps no frames: a client that is slow gets the latest.
class Feed {
public:
    enum class Pace {
        // For a person: every change at once, until they come faster than a display could show them.
        eager,
        // For a program that judges the screen: large changes at once, and small ones such as a spinner late.
        lazy,
    };

    Feed(const vt::Terminal& terminal, const std::uint64_t& keystrokes, protocol::ClientConnection& client, Pace pace,
         protocol::Scrollback scrollback);

    // The program has written something, which changed these rows.
    void note(const vt::RowSet& damage);
    void note_resize();
    // The next changes are an echo, or what a report spoke of, and may not wait.
    void hurry();

    // Sends a frame if one is due, or arranges to.
    void pump();
    // Sends all that is unsent, due or not.
    void flush() { send(true); }

private:
    void start_afresh();
    void await_stillness();
    void send(bool everything);
    bool add_departed(protocol::Frame& frame, bool everything);

    const vt::Terminal& m_terminal;
    const std::uint64_t& m_keystrokes;
    protocol::ClientConnection& m_client;
    Pace m_pace;
    protocol::Scrollback m_scrollback;

    vt::RowSet m_damage;
    vt::RowSet m_last_damage;
    bool m_unsent = true;
    // Each frame moves this on by an interval; frames go at once while it is only a few intervals ahead.
    Deadline m_burst_ends;
    Deadline m_last_sent;
    Deadline m_last_change;
    Deadline m_still_at;
    Deadline m_eager_until;
    Timer m_timer;
    // Holds the last frame, both to compare with and for its storage.
    protocol::FromHost m_message = protocol::Frame();
    std::string m_title;

    vt::HistoryMark m_delivered;
    vt::HistoryMark m_end_at_last_frame;
    std::uint64_t m_erasures;
    bool m_restart_scrollback;
    Deadline m_backfill_at;
};

} // namespace muntin::host
