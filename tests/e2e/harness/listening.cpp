#include "e2e/harness/listening.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

namespace muntin::test {
namespace {

Words joined(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

HttpServer::Reply reply_from(const CommandResult& result) {
    const auto lines = lines_of(result.output);
    if (lines.size() != 2)
        throw Error("curl said: " + result.output + result.errors);
    return {parse_number<int>(lines[1]).value_or(0), protocol::parse_json(lines[0])};
}

} // namespace

Talker::Talker(const World& world, const Words& command) {
    auto input = make_pipe();
    auto output = make_pipe();
    m_process.emplace(Launch{command, world.environment, world.scratch.path(), input.read_end.number(),
                             output.write_end.number(), STDERR_FILENO});
    m_input.emplace(std::move(input.write_end), Stream::Handlers{});
    m_reader.emplace(std::move(output.read_end), Stream::Handlers{[this](std::string_view bytes) { receive(bytes); }});
}

void Talker::receive(std::string_view bytes) {
    m_output += bytes;
    for (std::size_t end = 0; (end = m_output.find('\n', m_parsed)) != std::string::npos; m_parsed = end + 1) {
        auto line = std::string_view(m_output).substr(m_parsed, end - m_parsed);
        if (line.starts_with("data: "))
            line.remove_prefix(line.find(' ') + 1);
        if (line.starts_with('{'))
            m_heard.push_back(protocol::parse_json(line));
    }
}

void Talker::end_input() {
    eventually([&] { return m_input->unwritten() == 0; });
    m_input.reset();
}

json::value Talker::await(const json::object& members) const {
    const auto fits = [&](const json::value& value) {
        return std::ranges::all_of(members, [&](const auto& member) {
            const auto* found = value.as_object().if_contains(member.key());
            return found && *found == member.value();
        });
    };
    if (!eventually([&] { return std::ranges::any_of(m_heard, fits); }))
        throw Error("no " + protocol::json_text(members) + " among:\n" + m_output);
    return *std::ranges::find_if(m_heard, fits);
}

int Talker::exit_code() const {
    eventually([&] { return m_process->exit_status().has_value(); });
    return m_process->exit_status().value_or(ExitStatus{-1}).code;
}

std::string HttpServer::Reply::message() const {
    return protocol::Fields(protocol::Fields(body).at("error")).required_text("message");
}

HttpServer::HttpServer(const World& world, const Words& options)
    : m_world(world), m_server(world, muntin(joined({"serve", "--json", "--http", "127.0.0.1:0"}, options))) {
    const auto greeting = m_server.await({});
    url = protocol::Fields(greeting).required_text("url");
    token_file = protocol::Fields(greeting).required_text("token_file");
    authorization = "Authorization: Bearer " + std::string(trimmed(read_file(token_file)));
}

Words HttpServer::curl(const std::string& path, const Words& options) const {
    return joined({"curl", "-sSN", "--noproxy", "*", "-H", authorization, url + path}, options);
}

HttpServer::Reply HttpServer::get(const std::string& path, const Words& options) const {
    return post(path, "", joined({"--get"}, options));
}

HttpServer::Reply HttpServer::post(const std::string& path, const std::string& body, const Words& options) const {
    const auto command = curl(path, joined({"-w", "%{http_code}", "--data-binary", "@-"}, options));
    return reply_from(run_command({command, body, m_world.environment, m_world.scratch.path(), 3 * patience}));
}

Descriptor HttpServer::connect() const {
    auto socket = Descriptor::checked(::socket(AF_INET, SOCK_STREAM, 0), "cannot make a socket");
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons(parse_number<std::uint16_t>(split(url, ':').back()).value());
    if (::connect(socket.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0)
        throw_errno("cannot connect to " + url);
    return socket;
}

bool numbered_from(std::int64_t first, const json::array& events) {
    return std::ranges::all_of(
        events, [&](const auto& event) { return event.at("seq") == first++ && event.at("type") != "gap"; });
}

} // namespace muntin::test
