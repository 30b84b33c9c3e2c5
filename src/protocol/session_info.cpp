#include "protocol/session_info.hpp"

#include "base/format.hpp"
#include "protocol/names.hpp"

#include <algorithm>
#include <array>

namespace muntin::protocol {
namespace {

constexpr std::array<std::string_view, 11> state_names{"queued",  "starting", "ready",      "busy",
                                                       "stalled", "blocked",  "error",      "unknown",
                                                       "running", "exited",   "unreachable"};
constexpr std::array<std::string_view, 4> origin_names{"hosted", "adopted", "found", "filed"};

} // namespace

std::string_view name_of(State state) {
    return state_names.at(static_cast<std::size_t>(state));
}

State state_named(std::string_view name) {
    return value_named<State>(state_names, name);
}

std::string SessionInfo::kind() const {
    return agent.value_or(profile.value_or(command.empty() ? "" : Path(command.front()).filename().native()));
}

std::string SessionInfo::condition() const {
    if (live())
        return std::string(name_of(state));
    if (failure)
        return formatted("failed ({})", printable(*failure));
    if (stopped)
        return "stopped";
    if (!exit_code)
        return origin == Origin::hosted ? "lost" : "closed";
    if (interrupted)
        return "interrupted";
    return *exit_code == 0 ? "completed" : formatted("failed (exit {})", *exit_code);
}

std::string SessionInfo::usage() const {
    std::vector<std::string> parts;
    if (!model.empty())
        parts.push_back(model.printable_line());
    if (context_percent)
        parts.push_back(formatted("{}% context", *context_percent));
    if (cost_usd)
        parts.push_back(formatted("${:.2f}", *cost_usd));
    return join(parts, " · ");
}

std::string summary_of(const std::vector<SessionInfo>& sessions, std::optional<int> max_live) {
    const auto count = [&](auto holds) { return std::count_if(sessions.begin(), sessions.end(), holds); };
    auto summary =
        max_live ? formatted("cap {}/{} live", count([](const auto& each) { return each.holds_slot(); }), *max_live)
                 : formatted("{} live", count([](const auto& each) {
                                 return each.live() && !each.queued() && each.origin != Origin::filed &&
                                        each.state != State::unreachable;
                             }));
    for (const auto& [number, word] :
         {std::pair{count([](const auto& each) { return each.queued(); }), "queued"},
          {count([](const auto& each) { return each.state == State::busy; }), "busy"},
          {count([](const auto& each) { return each.state == State::stalled; }), "stalled"},
          {count([](const auto& each) { return each.state == State::unreachable; }), "unreachable"},
          {count([](const auto& each) { return each.dialog.has_value(); }), "waiting"},
          {count([](const auto& each) { return each.failed() || each.state == State::error; }), "failed"},
          {count([](const auto& each) { return each.unread > 0 && !each.dialog; }), "unread"}}) {
        if (number > 0)
            summary += formatted(" · {} {}", number, word);
    }
    return summary;
}

json::value to_json(const WorktreeInfo& worktree) {
    return json::object{
        {"branch", to_json(worktree.branch)}, {"path", to_json(worktree.path)}, {"base", worktree.base}};
}

std::optional<WorktreeInfo> worktree_in(const Fields& fields) {
    const auto* value = fields.find("worktree");
    if (!value)
        return std::nullopt;
    const Fields parts(*value);
    return WorktreeInfo{parts.required_text("branch"), parts.required_text("path"), parts.required_text("base")};
}

json::value to_json(const SessionInfo& session) {
    json::object object;
    object.reserve(40);
    object["name"] = to_json(session.name);
    object["state"] = name_of(session.state);
    object["agent"] = to_json(session.agent);
    object["profile"] = to_json(session.profile);
    object["cwd"] = to_json(session.cwd);
    object["pid"] = to_json(session.pid);
    object["exit_code"] = to_json(session.exit_code);
    if (auto& pane = object["pane"]; session.pane)
        pane = json::object{{"multiplexer", session.pane->multiplexer}, {"id", session.pane->id}};
    object["unread"] = session.unread;
    object["model"] = to_json(session.model);
    object["cost_usd"] = to_json(session.cost_usd);
    object["context_percent"] = to_json(session.context_percent);
    object["dialog"] = session.dialog ? to_json(*session.dialog) : nullptr;
    if (auto& denial = object["last_denial"]; session.last_denial)
        denial = {{"subject", to_json(session.last_denial->subject)},
                  {"reason", to_json(session.last_denial->reason)},
                  {"in_latest_turn", session.last_denial->in_latest_turn}};
    object["held_prompts"] = session.held_prompts;
    object["conversation_id"] = to_json(session.conversation_id);
    object["resumable"] = session.resumable;
    object["focused"] = session.focused;
    object["ttys"] = to_json(session.ttys);
    object["id"] = session.id;
    object["remote"] = to_json(session.remote);
    object["origin"] = origin_names.at(static_cast<std::size_t>(session.origin));
    object["command"] = to_json(session.command);
    if (auto& size = object["size"]; session.size)
        size = to_string(*session.size);
    object["stopped"] = session.stopped;
    object["interrupted"] = session.interrupted;
    object["failure"] = to_json(session.failure);
    object["archived"] = session.archived;
    object["worktree"] = session.worktree ? to_json(*session.worktree) : nullptr;
    object["container"] = to_json(session.container);
    object["transport"] = session.transport;
    object["fell_back"] = session.fell_back;
    object["limited"] = session.limited;
    object["yolo"] = session.yolo;
    object["ticket"] = to_json(session.ticket);
    return object;
}

SessionInfo session_from(const json::value& value) {
    const Fields fields(value);
    SessionInfo session{.name = fields.required_text("name"),
                        .id = fields.required_text("id"),
                        .remote = fields.text("remote"),
                        .origin = value_named<Origin>(origin_names, fields.required_text("origin")),
                        .state = state_named(fields.required_text("state")),
                        .agent = fields.text("agent"),
                        .profile = fields.text("profile"),
                        .command = fields.texts("command"),
                        .cwd = fields.required_text("cwd"),
                        .worktree = worktree_in(fields),
                        .container = fields.text("container"),
                        .transport = fields.text("transport").value_or("tui"),
                        .fell_back = fields.flag("fell_back"),
                        .limited = fields.flag("limited"),
                        .yolo = fields.flag("yolo"),
                        .ticket = fields.integer("ticket"),
                        .pid = fields.integer("pid"),
                        .exit_code = fields.integer("exit_code"),
                        .stopped = fields.flag("stopped"),
                        .interrupted = fields.flag("interrupted"),
                        .failure = fields.text("failure"),
                        .archived = fields.flag("archived"),
                        .resumable = fields.flag("resumable"),
                        .unread = static_cast<int>(fields.integer("unread").value_or(0)),
                        .model = AgentText(fields.text("model").value_or("")),
                        .cost_usd = fields.number("cost_usd"),
                        .context_percent = fields.integer("context_percent"),
                        .conversation_id = fields.text("conversation_id"),
                        .held_prompts = static_cast<int>(fields.integer("held_prompts").value_or(0)),
                        .focused = fields.flag("focused"),
                        .ttys = fields.texts("ttys")};
    if (const auto* dialog = fields.find("dialog"))
        session.dialog = proposal_from(*dialog);
    if (const auto* denial = fields.find("last_denial"))
        session.last_denial = {AgentText(Fields(*denial).text("subject").value_or("")),
                               Fields(*denial).required_text("reason"), Fields(*denial).flag("in_latest_turn")};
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
