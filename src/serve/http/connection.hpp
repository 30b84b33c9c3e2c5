#pragma once

#include "base/error.hpp"
#include "base/stream.hpp"
#include "base/task.hpp"

#include <map>

namespace muntin::serve::http {

using Headers = std::multimap<std::string, std::string>;

// A failure for which HTTP has a status of its own.
class Rejection : public Error {
public:
    Rejection(int status, ExitCode code, const std::string& message) : Error(code, message), m_status(status) {}

    int status() const { return m_status; }

private:
    int m_status;
};

struct Head {
    std::string method;
    std::string path;
    std::string query;
    // The names are in lower case.
    Headers headers;

    // Throws if there are several.
    std::optional<std::string> header(const std::string& name) const;
};

// One client, as straight-line code for a task. No wait for the client is longer than `patience`, and a request that is
// malformed, too large or too slow is a Rejection.
class Connection {
public:
    Connection(Descriptor socket, Duration patience);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    // Nothing if no other request comes.
    std::optional<Head> read_head();
    std::string read_body();

    void respond(int status, const Headers& headers, std::string body);
    // A response that lasts as long as the connection.
    void begin_stream(const Headers& headers);
    // Waits until the client has taken it. One that stalls counts as gone from then on.
    void write(std::string_view bytes);
    // Lets a client that is still sending read the last response, which closing at once would destroy.
    void linger();

    bool gone() const { return m_gone; }
    Condition& changed() { return m_changed; }

private:
    struct Parser;

    void receive(std::string_view bytes);
    void parse_until(const std::function<bool()>& enough);

    Duration m_patience;
    std::string m_inbox;
    std::unique_ptr<Parser> m_parser;
    bool m_gone = false;
    // What the client sends from now on is thrown away.
    bool m_closing = false;
    Condition m_changed;
    Stream m_stream;
};

} // namespace muntin::serve::http
