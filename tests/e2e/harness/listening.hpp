#pragma once

#include "base/stream.hpp"
#include "e2e/harness/world.hpp"

namespace muntin::test {

// A command that goes on running, and speaks a JSON value to a line. Other lines are passed over, and so is the
// "data: " of a server-sent event.
class Talker {
public:
    Talker(const World& world, const Words& command);

    void say(std::string_view bytes) { m_input->write(bytes); }
    void end_input();

    const json::array& heard() const { return m_heard; }
    const std::string& output() const { return m_output; }
    // Waits for one that has these members. Throws, with all that was heard, if none comes.
    json::value await(const json::object& members) const;
    // Waits for the end.
    int exit_code() const;
    pid_t pid() const { return m_process->pid(); }

private:
    void receive(std::string_view bytes);

    std::string m_output;
    std::size_t m_parsed = 0;
    json::array m_heard;
    std::optional<Stream> m_input;
    std::optional<Stream> m_reader;
    std::optional<Process> m_process;
};

// `muntin serve --http` on a free port, and curl to call it with.
class HttpServer {
public:
    struct Reply {
        int status = 0;
        json::value body;

        std::string message() const;
    };

    explicit HttpServer(const World& world, const Words& options = {});

    // With the token.
    Words curl(const std::string& path, const Words& options = {}) const;
    Reply get(const std::string& path, const Words& options = {}) const;
    Reply post(const std::string& path, const std::string& body, const Words& options = {}) const;
    // A bare connection, which blocks.
    Descriptor connect() const;

    std::string url;
    Path token_file;
    std::string authorization;

private:
    const World& m_world;
    Talker m_server;
};

// Whether each event's number is one more than the last one's, from this one on.
bool numbered_from(std::int64_t first, const json::array& events);

} // namespace muntin::test
