#include "protocol/session_words.hpp"

#include "base/format.hpp"
#include "base/home_folder.hpp"
#include "base/utf8.hpp"
#include "base/wall_time.hpp"

#include <algorithm>
#include <ctime>
#include <map>

namespace muntin::protocol {
namespace {

// No row is wider, and a request can be a whole file.
constexpr std::size_t longest_gist = 600;

// A row has room for only the start of a request, and the start of a path tells nothing.
std::string request_words(const SessionInfo& session) {
    const auto& dialog = *session.dialog;
    std::string_view subject = dialog.subject.unescaped();
    if (dialog.kind == ProposalKind::trust)
        return std::string(request_heading(dialog));
    if (subject.empty())
        return dialog.kind == ProposalKind::login ? "Log in" : "Open it to see what it asks";
    if (dialog.tool && dialog.tool != ToolClass::command && subject.starts_with(session.cwd + '/'))
        subject.remove_prefix(session.cwd.size() + 1);
    static const std::map<ToolClass, std::string> verbs{{ToolClass::command, "Run: "},
                                                        {ToolClass::edit, "Edit: "},
                                                        {ToolClass::read, "Read: "},
                                                        {ToolClass::fetch, "Fetch: "}};
    const auto verb = verbs.find(dialog.tool.value_or(ToolClass::other));
    return (verb == verbs.end() ? "" : verb->second) + std::string(utf8_prefix(subject, longest_gist));
}

std::string ending_words(const SessionInfo& session) {
    if (session.failure)
        return "failed";
    if (session.stopped)
        return "stopped";
    if (session.interrupted || (!session.exit_code && session.origin == Origin::hosted))
        return "cut off";
    return session.exit_code.value_or(0) == 0 ? "ended" : formatted("exit {}", *session.exit_code);
}

Remark pull_request_remark(const PullRequest& request) {
    const auto name = formatted("PR #{}", request.number);
    if (request.state != PullRequestState::open)
        return {formatted("{} {}", name, name_of(request.state)),
                request.state == PullRequestState::merged ? Tone::good : Tone::warning};
    if (request.checks == CheckState::failed)
        return {name + " failed", Tone::bad};
    return {name + (request.checks == CheckState::passed ? " ✓" : ""), Tone::good};
}

std::string_view last_name(std::string_view folder) {
    return folder.substr(folder.rfind('/') + 1);
}

std::string time_of_reset(std::int64_t reset, std::int64_t now) {
    constexpr std::int64_t day = 86400;
    return local_time_text(reset, reset - now < day ? "%H:%M" : "%b %d");
}

} // namespace

std::string joined(const Remarks& remarks, std::string_view separator) {
    std::vector<std::string> texts;
    for (const auto& remark : remarks)
        texts.push_back(remark.text);
    return join(texts, separator);
}

bool needs_user(const SessionInfo& session) {
    return session.dialog || session.state == State::blocked;
}

bool is_cut_off(const SessionInfo& session) {
    return state_words(session) == "cut off";
}

bool has_failed(const SessionInfo& session) {
    return session.state == State::error || (session.failed() && !is_cut_off(session));
}

bool is_done(const SessionInfo& session) {
    return session.state == State::ready && !session.dialog && session.held_prompts == 0 && !session.cut_off &&
           !session.unsent && (session.unread > 0 || !session.activity.empty() || !session.title.empty());
}

std::string state_words(const SessionInfo& session) {
    if (needs_user(session))
        return "needs you";
    switch (session.state) {
    case State::ready:
        return session.unsent ? "not sent" : session.cut_off ? "cut off" : is_done(session) ? "done" : "ready";
    case State::busy: return "working";
    case State::error: return "failed";
    case State::unknown: return "unclear";
    case State::exited: return ending_words(session);
    default: return std::string(name_of(session.state));
    }
}

std::string doing_words(const SessionInfo& session) {
    if (session.dialog)
        return request_words(session);
    if (session.unsent && session.state == State::ready)
        return "Its prompt was not delivered: " + *session.unsent;
    if (is_cut_off(session) && session.cut_off)
        return session.live() ? "A restart ended its turn; tell it to go on" : "A restart ended it in mid-turn";
    if (is_cut_off(session))
        return "A restart or a signal ended it";
    return session.failure.value_or(session.activity.unescaped());
}

std::string_view request_heading(const Proposal& proposal) {
    switch (proposal.kind) {
    case ProposalKind::permission:
        switch (proposal.tool.value_or(ToolClass::other)) {
        case ToolClass::command: return "Run this command?";
        case ToolClass::edit: return "Change this file?";
        case ToolClass::read: return "Read this?";
        case ToolClass::fetch: return "Fetch this page?";
        default: return "Use this tool?";
        }
    case ProposalKind::question: return "Question";
    case ProposalKind::plan: return "Go ahead with this plan?";
    case ProposalKind::trust: return "Trust this folder?";
    case ProposalKind::survey: return "Survey";
    case ProposalKind::login: return "Log in";
    case ProposalKind::request: return "A script asks";
    default: return "It waits for you";
    }
}

std::string task_words(const SessionInfo& session) {
    return session.agent ? session.title.unescaped()
                         : std::string(utf8_prefix(join(session.command, " "), longest_gist));
}

std::string profile_words(const SessionInfo& session) {
    // An agent that was started by hand in a shell is not what that shell's profile says.
    return session.profile && session.profile != "shell" ? *session.profile : session.kind();
}

std::string shown_name(const SessionInfo& session) {
    if (session.origin == Origin::found)
        return formatted("{} in {}", session.kind(), session.name);
    if (session.origin != Origin::filed)
        return session.name;
    return session.remote ? *session.remote + "/script" : "script";
}

Remarks changes_in(const SessionInfo& session) {
    Remarks remarks;
    if (session.changes && session.changes->files > 0)
        remarks = {{formatted("+{}", session.changes->added), Tone::good},
                   {formatted("−{}", session.changes->removed), Tone::bad}};
    if (session.check == CheckState::passed)
        remarks.push_back({"✓", Tone::good});
    return remarks;
}

Remarks notes_on(const SessionInfo& session) {
    Remarks notes;
    const auto note = [&](bool holds, std::string text, Tone tone) {
        if (holds)
            notes.push_back({std::move(text), tone});
    };
    if (const auto& request = session.pull_request)
        notes.push_back(pull_request_remark(*request));
    note(session.yolo, "yolo", Tone::warning);
    note(session.check == CheckState::failed, "✗ check", Tone::bad);
    note(session.check == CheckState::running, "checking", Tone::plain);
    note(session.conflicts, "conflicts", Tone::bad);
    note(session.limited, "⚡ limit", Tone::warning);
    note(session.held_prompts > 0, formatted("{} held", session.held_prompts), Tone::warning);
    note(session.race.has_value(), "race", Tone::plain);
    note(session.archived, "archived", Tone::plain);
    note(session.origin == Origin::found, "not adopted", Tone::plain);
    note(session.fell_back, "sdk failed", Tone::plain);
    // Some multiplexers name a pane by a UUID, whose start tells it apart well enough.
    if (session.pane && session.origin != Origin::found)
        notes.push_back({"in " + session.pane->id.substr(0, 8)});
    return notes;
}

Project project_of(const SessionInfo& session) {
    return {session.remote.value_or(""), session.repository.value_or(session.cwd), session.repository.has_value()};
}

std::string project_name(const Project& project, const std::vector<SessionInfo>& all) {
    const auto is_namesake = [&](const SessionInfo& other) {
        return other.repository && other.repository != project.folder && other.remote.value_or("") == project.remote &&
               last_name(*other.repository) == last_name(project.folder);
    };
    std::string name(last_name(project.folder));
    if (!project.is_repository || name.empty() || std::ranges::any_of(all, is_namesake))
        name = project.remote.empty() ? short_path(project.folder) : project.folder;
    return project.remote.empty() ? name : project.remote + ": " + name;
}

std::optional<Age> age_of(const SessionInfo& session, std::int64_t now) {
    const auto since = session.dialog ? std::optional(session.dialog->since) : session.state_since;
    // How long a shell has been open is no news, and would wake the dashboard each minute.
    if (!since || session.state == State::running || session.state == State::unreachable)
        return std::nullopt;
    const auto age = std::max<std::int64_t>(0, now - *since);
    for (const auto& [seconds, letter] : {std::pair{86400, 'd'}, {3600, 'h'}, {60, 'm'}}) {
        if (age >= seconds)
            return Age{formatted("{}{}", age / seconds, letter), now + seconds - age % seconds};
    }
    // Only a wait for the user is worth waking for each second.
    return needs_user(session) ? Age{formatted("{}s", age), now + 1} : Age{"now", now + 60 - age};
}

std::string live_words(const std::vector<SessionInfo>& sessions, std::optional<int> max_live) {
    if (max_live)
        return formatted("cap {}/{} live", std::ranges::count_if(sessions, &SessionInfo::holds_slot), *max_live);
    const auto is_running = [](const SessionInfo& each) {
        return each.live() && !each.queued() && each.origin != Origin::filed && each.state != State::unreachable;
    };
    return formatted("{} live", std::ranges::count_if(sessions, is_running));
}

Remarks counts_of(const std::vector<SessionInfo>& sessions, std::optional<int> max_live) {
    using Test = bool (*)(const SessionInfo&);
    const auto count = [&](Test holds) { return std::ranges::count_if(sessions, holds); };
    Remarks counts;
    const auto add = [&](std::string_view words, Tone tone, Test holds) {
        if (const auto number = count(holds); number > 0)
            counts.push_back({formatted("{} {}", number, words), tone});
    };
    add(count(needs_user) == 1 ? "needs you" : "need you", Tone::warning, needs_user);
    add("working", Tone::plain, [](const SessionInfo& each) { return each.state == State::busy; });
    add("to review", Tone::good, [](const SessionInfo& each) {
        return is_done(each) && (each.unread > 0 || (each.changes && each.changes->files > 0));
    });
    add("failed", Tone::bad, has_failed);
    add("cut off", Tone::bad, is_cut_off);
    add("stalled", Tone::warning, [](const SessionInfo& each) { return each.state == State::stalled; });
    add("unreachable", Tone::bad, [](const SessionInfo& each) { return each.state == State::unreachable; });
    add("queued", Tone::plain, [](const SessionInfo& each) { return each.queued(); });
    counts.push_back({live_words(sessions, max_live)});
    return counts;
}

Remarks spending_of(const std::vector<SessionInfo>& sessions, std::int64_t now) {
    double cost = 0;
    std::map<std::string, const QuotaWindow*> fullest;
    for (const auto& session : sessions) {
        cost += session.cost_usd.value_or(0);
        for (const auto& window : session.quota) {
            if (window.resets_at && *window.resets_at <= now)
                continue;
            if (auto& kept = fullest[profile_words(session)]; !kept || window.used_percent > kept->used_percent)
                kept = &window;
        }
    }
    Remarks remarks;
    if (cost > 0)
        remarks.push_back({formatted("${:.2f}", cost)});
    std::vector<std::pair<std::string, const QuotaWindow*>> quotas(fullest.begin(), fullest.end());
    std::ranges::stable_sort(quotas, {}, [](const auto& each) { return -each.second->used_percent; });
    for (const auto& [profile, window] : quotas) {
        constexpr int nearly_used_up = 80;
        const auto until = window->resets_at ? " until " + time_of_reset(*window->resets_at, now) : "";
        remarks.push_back({formatted("{} {}%{}", profile, window->used_percent, until),
                           window->used_percent >= nearly_used_up ? Tone::warning : Tone::plain});
    }
    return remarks;
}

} // namespace muntin::protocol
