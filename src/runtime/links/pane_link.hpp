#pragma once

#include "runtime/links/link.hpp"
#include "runtime/links/server_watch.hpp"

namespace muntin::runtime {

// A pane that muntin did not start, read and typed at through its multiplexer.
class PaneLink : public Link {
public:
    PaneLink(std::shared_ptr<ServerWatch> watch, adapters::PaneId id)
        : m_watch(std::move(watch)), m_id(std::move(id)) {}

    ServerWatch& watch() const { return *m_watch; }
    const adapters::PaneId& id() const { return m_id; }

    // Keeps the server polled until let_go.
    void hold_on() { m_interest = m_watch->take_interest(); }
    void set_foreground(std::optional<pid_t> pid) { m_foreground = pid; }
    // Takes what a tick captured. True if that differs from the last.
    bool set_capture(std::string capture);
    const std::string& capture() const { return m_capture; }
    // Counts the captures that differed.
    std::int64_t changes() const { return m_changes; }

    std::optional<pid_t> pid() const override { return m_foreground; }
    std::optional<Size> size() const override;
    std::vector<ProcessInfo> foreground() const override;
    void observe(std::optional<Observer> observer) override;
    void refresh() override;
    std::shared_ptr<const void> attend() override { return m_watch->take_interest(ServerWatch::Urgency::waiting); }
    protocol::Contents read(bool history) override;
    protocol::Typed type(protocol::Type input) override;
    std::optional<std::string> why_read_only() const override { return m_watch->multiplexer().why_read_only(); }
    void let_go() override { m_interest.reset(); }

private:
    adapters::Pane pane() const;
    protocol::Typed check(const protocol::Guard& guard);

    std::shared_ptr<ServerWatch> m_watch;
    adapters::PaneId m_id;
    ServerWatch::Interest m_interest;
    std::optional<pid_t> m_foreground;
    std::string m_capture;
    std::int64_t m_changes = 0;
    std::optional<Observer> m_observer;
    // The capture as a screen; kept only for an observer.
    vt::ScreenImage m_screen;
    std::uint64_t m_keystrokes = 0;
    // The screen has not changed since the last guarded keys, which the program may have read and not yet acted on.
    bool m_awaiting_reaction = false;
};

} // namespace muntin::runtime
