#pragma once

#include "protocol/operation.hpp"
#include "protocol/session_info.hpp"

// Telling the user that a session needs them.
namespace muntin::protocol {

// Where a user may be found. Their clients send this when they connect, since the runtime outlives desktops and
// multiplexers, and may have been started outside any.
struct Whereabouts {
    std::vector<std::string> desktops;
    Servers servers;
};
BOOST_DESCRIBE_STRUCT(Whereabouts, (), (desktops, servers))

namespace op {

// No mark in a list explains the last three, so a dashboard shows their text.
BOOST_DEFINE_ENUM_CLASS(Topic, agent, undelivered_prompt, landed, not_landed)

struct Notification {
    // The session, as a person would call it.
    std::string who;
    Topic topic = Topic::agent;
    std::string text;
    bool bell = false;
    bool terminal = false;
};
BOOST_DESCRIBE_STRUCT(Notification, (), (who, topic, text, bell, terminal))

// Waits for news for the caller's terminal, which no other terminal will then get.
struct NextNotification {
    std::string tty;
    // The person at that terminal does not see this machine's desktop.
    bool over_ssh = false;
    using Result = Notification;
    static Operation declaration() { return {.name = "next-notification", .time_limit = unlimited}; }
};
BOOST_DESCRIBE_STRUCT(NextNotification, (), (tty, over_ssh))

// For as long as this call lasts, the caller's terminal has the focus, as far as the caller can tell.
struct HaveFocus {
    std::string tty;
    // The session that gets that terminal's keys, if one does.
    RunId session;
    using Result = Nothing;
    static Operation declaration() {
        return {.name = "have-focus", .access = Access::operate, .time_limit = unlimited, .ends_with_caller = true};
    }
};
BOOST_DESCRIBE_STRUCT(HaveFocus, (), (tty, session))

// The sessions and filed requests for a status bar, which waits for no remote and not long for a multiplexer.
struct Glance {
    Servers servers;
    using Result = std::vector<SessionInfo>;
    static Operation declaration() { return {.name = "glance"}; }
};
BOOST_DESCRIBE_STRUCT(Glance, (), (servers))

using AlertOperations = boost::mp11::mp_list<NextNotification, HaveFocus, Glance>;

} // namespace op
} // namespace muntin::protocol
