#pragma once

#include "protocol/operations.hpp"
#include "runtime/runtime.hpp"

namespace muntin::runtime {

// One call of one operation. Its handler runs in a task, and so may wait.
struct Request {
    Runtime& runtime;
    const protocol::Operation& operation;
    protocol::Fields arguments;
    pid_t caller = 0;
    // Sends the caller an event, first waiting until it has taken the last one.
    std::function<void(json::value)> send_event;

    // The session that the "target" argument names: by name, or by the pane that the client resolved it to.
    SessionRef target() const;
    // The same, if its program is still running.
    SessionRef live_target() const;
    // The servers that the "servers" argument names.
    std::vector<std::shared_ptr<ServerWatch>> servers() const;
};

using Handler = json::value (*)(const Request&);

struct Binding {
    std::string_view operation;
    Handler handler;
};

// Each is in the file of its name.
std::vector<Binding> looking_handlers();
std::vector<Binding> lifecycle_handlers();

} // namespace muntin::runtime
