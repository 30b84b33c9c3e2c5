#pragma once

#include "agents/launch.hpp"
#include "base/line_splitter.hpp"
#include "base/process.hpp"
#include "base/stream.hpp"
#include "base/task.hpp"

#include <deque>

namespace muntin::bridge {

// An agent that has said nothing after this long is not going to.
inline constexpr Duration longest_start = std::chrono::minutes(1);

// An agent on pipes, which speaks in lines.
class AgentProcess {
public:
    // `news` is notified when there is a line, and when the agent fails.
    AgentProcess(const agents::Launch& launch, Condition& news);

    void send(const std::string& line);
    bool has_news() const { return !m_lines.empty() || m_failure; }
    // Throws, once the lines have run out, if no more will come.
    std::optional<std::string> next_line();
    // Gives it a moment to save its work, and returns once it has gone.
    void stop();
    // The same, for one that winds up by itself at the end of its input.
    void finish();

private:
    // A line can hold a whole image or file.
    static constexpr std::size_t most_waiting_bytes = 128 << 20;

    void receive(std::string_view bytes);
    void fail(std::string reason);

    Condition& m_news;
    std::deque<std::string> m_lines;
    LineSplitter m_splitter{most_waiting_bytes};
    std::size_t m_waiting_bytes = 0;
    std::string m_last_errors;
    std::optional<std::string> m_failure;
    std::optional<Stream> m_input;
    std::optional<Stream> m_output;
    std::optional<Stream> m_errors;
    std::optional<Process> m_process;
};

} // namespace muntin::bridge
