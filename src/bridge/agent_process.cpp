#include "bridge/agent_process.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <csignal>

namespace muntin::bridge {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_error_bytes = 1000;
// Less than a host allows us between its SIGHUP and its SIGKILL.
constexpr Duration time_to_save = 2s;

} // namespace

AgentProcess::AgentProcess(const agents::Launch& launch, Condition& news) : m_news(news) {
    auto input = make_pipe();
    auto output = make_pipe();
    auto errors = make_pipe();
    m_input.emplace(std::move(input.write_end), Stream::Handlers{});
    m_output.emplace(std::move(output.read_end), Stream::Handlers{[this](std::string_view bytes) { receive(bytes); },
                                                                  [this] { fail("its output ended"); }});
    m_errors.emplace(std::move(errors.read_end), Stream::Handlers{[this](std::string_view bytes) {
                         m_last_errors += bytes;
                         m_last_errors.erase(0, std::max(m_last_errors.size(), most_error_bytes) - most_error_bytes);
                     }});
    m_process.emplace(Launch{launch.arguments, launch.environment, launch.folder, input.read_end.number(),
                             output.write_end.number(), errors.write_end.number()},
                      [this](ExitStatus status) {
                          m_output->read_pending();
                          fail(formatted("it exited with status {}", status.code));
                      });
}

void AgentProcess::send(const std::string& line) {
    m_input->write(line + '\n');
}

std::optional<std::string> AgentProcess::next_line() {
    if (m_lines.empty() && m_failure) {
        m_errors->read_pending();
        const auto said = trimmed(m_last_errors);
        throw Error(*m_failure + (said.empty() ? "" : "; it said " + quoted_text(split(said, '\n').back())));
    }
    if (m_lines.empty())
        return std::nullopt;
    auto line = std::move(m_lines.front());
    m_lines.pop_front();
    m_waiting_bytes -= line.size();
    return line;
}

void AgentProcess::finish() {
    m_input.reset();
    m_news.wait_until([this] { return m_process->exit_status().has_value(); }, after(time_to_save));
    stop();
}

void AgentProcess::stop() {
    m_input.reset();
    for (const int signal : {SIGTERM, SIGKILL}) {
        if (m_process->exit_status())
            return;
        ::kill(-m_process->pid(), signal);
        m_news.wait_until([this] { return m_process->exit_status().has_value(); }, after(time_to_save));
    }
}

void AgentProcess::receive(std::string_view bytes) {
    if (m_waiting_bytes + m_splitter.kept_bytes() + bytes.size() > most_waiting_bytes)
        fail(formatted("it sent over {} MiB at once", most_waiting_bytes >> 20));
    if (m_failure)
        return;
    while (auto line = m_splitter.take(bytes)) {
        if (trimmed(line->text).empty())
            continue;
        m_waiting_bytes += line->text.size();
        m_lines.push_back(std::move(line->text));
        m_news.notify();
    }
}

void AgentProcess::fail(std::string reason) {
    if (!m_failure)
        m_failure = std::move(reason);
    m_news.notify();
}

} // namespace muntin::bridge
