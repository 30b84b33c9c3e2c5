#include "protocol/session_info.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace muntin::protocol {
namespace {

constexpr std::array<std::string_view, 3> state_names{"starting", "running", "exited"};
constexpr std::array<std::string_view, 3> origin_names{"hosted", "adopted", "found"};

template <typename Enum, std::size_t count>
Enum value_named(const std::array<std::string_view, count>& names, std::string_view name) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end())
        throw Error(ExitCode::bad_usage,
                    formatted("{} is none of: {}", quoted_text(name), join({names.begin(), names.end()}, ", ")));
    return static_cast<Enum>(found - names.begin());
}

} // namespace

std::string_view name_of(State state) {
    return state_names.at(static_cast<std::size_t>(state));
}

std::string SessionInfo::kind() const {
    return agent.value_or(profile.value_or(command.empty() ? "" : Path(command.front()).filename().native()));
}

std::string SessionInfo::condition() const {
    if (live())
        return std::string(name_of(state));
    if (stopped)
        return "stopped";
    if (!exit_code)
        return origin == Origin::hosted ? "lost" : "closed";
    return *exit_code == 0 ? "completed" : formatted("failed (exit {})", *exit_code);
}

json::value to_json(const SessionInfo& session) {
    json::object object;
    object.reserve(24);
    object["name"] = to_json(session.name);
    object["state"] = name_of(session.state);
    object["agent"] = to_json(session.agent);
    object["profile"] = to_json(session.profile);
    object["cwd"] = to_json(session.cwd);
    object["pid"] = to_json(session.pid);
    object["exit_code"] = to_json(session.exit_code);
    if (auto& pane = object["pane"]; session.pane)
        pane = json::object{{"multiplexer", session.pane->multiplexer}, {"id", session.pane->id}};
    object["focused"] = session.focused;
    object["ttys"] = to_json(session.ttys);
    object["id"] = session.id;
    object["origin"] = origin_names.at(static_cast<std::size_t>(session.origin));
    object["command"] = to_json(session.command);
    if (auto& size = object["size"]; session.size)
        size = to_string(*session.size);
    object["stopped"] = session.stopped;
    object["archived"] = session.archived;
    return object;
}

SessionInfo session_from(const json::value& value) {
    const Fields fields(value);
    SessionInfo session{.name = fields.required_text("name"),
                        .id = fields.required_text("id"),
                        .origin = value_named<Origin>(origin_names, fields.required_text("origin")),
                        .state = value_named<State>(state_names, fields.required_text("state")),
                        .agent = fields.text("agent"),
                        .profile = fields.text("profile"),
                        .command = fields.texts("command"),
                        .cwd = fields.required_text("cwd"),
                        .pid = fields.integer("pid"),
                        .exit_code = fields.integer("exit_code"),
                        .stopped = fields.flag("stopped"),
                        .archived = fields.flag("archived"),
                        .focused = fields.flag("focused"),
                        .ttys = fields.texts("ttys")};
    if (const auto size = fields.text("size"))
        session.size = parse_size(*size);
    if (const auto* pane = fields.find("pane"))
        session.pane = PaneMark{Fields(*pane).required_text("multiplexer"), Fields(*pane).required_text("id")};
    return session;
}

std::vector<SessionInfo> sessions_from(const json::array& values) {
    std::vector<SessionInfo> sessions;
    for (const auto& value : values)
        sessions.push_back(session_from(value));
    return sessions;
}

void check_session_name(std::string_view name) {
    constexpr std::size_t longest = 64;
    const auto allowed = [](unsigned char byte) {
        return byte >= 0x80 || std::isalnum(byte) || byte == '-' || byte == '_' || byte == '.';
    };
    if (name.empty() || name.size() > longest || name.front() == '-' || name.front() == '.' ||
        !std::all_of(name.begin(), name.end(), allowed) || printable(name) != name)
        throw Error(ExitCode::bad_usage,
                    formatted("{} is not a valid name; use letters, digits and _, then also - and ., up to {} bytes",
                              quoted_text(name), longest));
}

} // namespace muntin::protocol
