#include "client/layouts.hpp"

#include "base/at_once.hpp"
#include "base/format.hpp"
#include "base/log.hpp"
#include "base/process_table.hpp"
#include "base/text.hpp"
#include "client/new_session.hpp"
#include "client/resume.hpp"
#include "client/show.hpp"
#include "git/task_record.hpp"
#include "protocol/operations/control.hpp"
#include "protocol/operations/sessions.hpp"

#include <algorithm>

namespace muntin::client {
namespace {

using adapters::PaneId;
using protocol::SessionInfo;

std::vector<SessionInfo> all_sessions(Context& context) {
    return context.runtime().call(op::FindAll{.archived_too = true});
}

const SessionInfo* find_session(const std::vector<SessionInfo>& sessions, std::string_view name) {
    const auto found =
        std::find_if(sessions.begin(), sessions.end(), [&](const auto& each) { return each.name == name; });
    return found == sessions.end() ? nullptr : &*found;
}

bool has_lost_its_worktree(const SessionInfo& session) {
    const auto& worktree = session.worktree;
    return worktree && !session.remote &&
           (!is_present(worktree->path) || git::is_replaced(worktree->path, worktree->id));
}

std::string name_for_earlier(const std::vector<SessionInfo>& sessions, const std::string& name) {
    auto free = name + "-old";
    for (int number = 2; find_session(sessions, free); ++number)
        free = formatted("{}-old-{}", name, number);
    return free;
}

// What a layout has started so far, so that a failure can take it back.
struct Started {
    std::vector<std::string> made;
    std::vector<std::string> resumed;

    void undo(Context& context) const {
        auto names = made;
        names.insert(names.end(), resumed.begin(), resumed.end());
        for_all_at_once(names, [&](const std::string& name) {
            best_effort("take back a session of a failed layout", [&] {
                if (std::ranges::count(made, name) > 0)
                    context.runtime().call(op::Remove{name});
                else
                    context.runtime().call(op::Stop{name});
            });
        });
    }
};

void start_leaves(Context& context, const config::SavedLayout& layout, const Path& default_folder, Started& started) {
    const auto sessions = all_sessions(context);
    for (const auto& leaf : layout.leaves) {
        const auto* session = find_session(sessions, leaf.session);
        if (leaf.session.empty() || (session && session->live() && session->origin == protocol::Origin::hosted))
            continue;
        if (session && session->origin != protocol::Origin::hosted)
            throw Error(formatted("'{}' is an adopted pane, which a layout cannot move", session->name));
        // Its task is over, so the layout gets a new one. The old one can still be restored, under another name.
        if (session && has_lost_its_worktree(*session)) {
            context.runtime().call(op::Rename{session->target(), name_for_earlier(sessions, leaf.session)});
            session = nullptr;
        }
        if (session) {
            resume_session(context, *session, IfLost::start_afresh);
            started.resumed.push_back(leaf.session);
        } else {
            new_session(context, {.name = leaf.session,
                                  .profile = leaf.profile,
                                  .folder = leaf.folder,
                                  .default_folder = default_folder,
                                  .worktree = leaf.worktree});
            started.made.push_back(leaf.session);
        }
    }
}

template <typename Work>
void undoing_on_failure(Context& context, Work work) {
    Started started;
    if (const auto failure = attempt([&] { work(started); })) {
        started.undo(context);
        throw Error(*failure);
    }
}

config::SavedLayout over_live_sessions(Context& context, const std::string& name) {
    config::SavedLayout layout{name};
    for (const auto& session : all_sessions(context)) {
        if (session.live() && session.origin == protocol::Origin::hosted &&
            session.state != protocol::State::unreachable)
            layout.leaves.push_back({session.name});
    }
    if (layout.leaves.empty())
        throw Error("there is no live session to lay out; start one with `muntin new`");
    layout.shape = adapters::built_in_layout(name, layout.leaves.size()).value();
    return layout;
}

// This word in its command line says that a pane was opened for the layout.
std::string mark_of(const config::SavedLayout& layout) {
    return "--in-layout=" + layout.name;
}

// Each leaf's pane, in the tab that has the most of them, or an empty id for a leaf that has none there.
// The list is empty if the layout is not open.
std::vector<PaneId> existing_panes(Context& context, const config::SavedLayout& layout,
                                   const std::vector<adapters::Pane>& panes) {
    const auto sessions = all_sessions(context);
    std::vector<TerminalQuery> terminals;
    terminals.reserve(panes.size());
    for (const auto& pane : panes)
        terminals.push_back({pane.tty, pane.pid});
    const auto foregrounds = foreground_processes(terminals);

    std::map<std::string, std::vector<PaneId>> tabs;
    for (std::size_t index = 0; index < panes.size(); ++index) {
        std::vector<std::string> words;
        for (const auto& process : foregrounds[index])
            std::ranges::move(process_arguments(process.pid), std::back_inserter(words));
        if (std::ranges::count(words, mark_of(layout)) == 0)
            continue;
        auto& found = tabs.try_emplace(panes[index].tab, layout.leaves.size()).first->second;
        for (std::size_t leaf = 0; leaf < found.size(); ++leaf) {
            const auto& name = layout.leaves[leaf].session;
            const auto* session = find_session(sessions, name);
            const bool shows_it = name.empty() ? std::ranges::count(words, "attach") == 0
                                               : session && std::ranges::count(session->ttys, panes[index].tty) > 0;
            if (shows_it && found[leaf].text.empty()) {
                found[leaf] = panes[index].id;
                break;
            }
        }
    }
    std::vector<PaneId> best(layout.leaves.size());
    for (const auto& entry : tabs) {
        if (std::ranges::count(entry.second, PaneId()) < std::ranges::count(best, PaneId()))
            best = entry.second;
    }
    return best == std::vector<PaneId>(best.size()) ? std::vector<PaneId>() : best;
}

adapters::LayoutRequest request_for(Context& context, const config::SavedLayout& layout, const Path& folder,
                                    const adapters::Multiplexer& multiplexer) {
    adapters::LayoutRequest request{.layout = layout.shape, .name = layout.name};
    std::vector<std::string> dashboard{"dashboard"};
    if (!multiplexer.has_users_environment())
        dashboard.emplace_back("--login");
    const auto sessions = all_sessions(context);
    for (const auto& leaf : layout.leaves) {
        auto command = leaf.session.empty() ? context.command(dashboard) : viewer_command(context, leaf.session);
        command.push_back(mark_of(layout));
        // A pane that the user splits from this one starts in its folder.
        const auto* session = find_session(sessions, leaf.session);
        const bool is_here = session && !session->remote && std::filesystem::is_directory(session->cwd);
        request.leaves.push_back({command, is_here ? Path(session->cwd) : folder});
    }
    return request;
}

} // namespace

const config::SavedLayout* saved_layout(Context& context, std::string_view name) {
    std::vector<std::string> names(built_in_layouts.begin(), built_in_layouts.end());
    for (const auto& layout : context.config().layouts) {
        if (layout.name == name)
            return &layout;
        names.push_back(printable(layout.name));
    }
    if (!adapters::built_in_layout(name, 1))
        throw Error(ExitCode::bad_usage,
                    formatted("there is no layout {}; there are: {}", quoted_text(name), join(names, ", ")));
    return nullptr;
}

void start_sessions(Context& context, const config::SavedLayout& layout, const Path& default_folder) {
    undoing_on_failure(context, [&](Started& started) { start_leaves(context, layout, default_folder, started); });
}

BuiltLayout build_layout(Context& context, const std::string& name, const Path& default_folder, bool own_workspace) {
    const auto* saved = saved_layout(context, name);
    const auto layout = saved ? *saved : over_live_sessions(context, name);
    const auto here = required_pane(context);
    context.runtime().call(op::RequireOperator{"layout"});
    const auto multiplexer = adapters::connect(here.server);

    auto panes = existing_panes(context, layout, multiplexer->list());
    BuiltLayout built{.opened = panes.empty() || std::ranges::count(panes, PaneId()) > 0};
    if (built.opened) {
        const auto folder = checked_folder(default_folder);
        undoing_on_failure(context, [&](Started& started) {
            start_leaves(context, layout, default_folder, started);
            auto request = request_for(context, layout, folder, *multiplexer);
            request.open_panes = panes;
            request.own_workspace = own_workspace;
            panes = adapters::build_layout(*multiplexer, here.pane, request);
        });
        for (std::size_t index = 0; index < panes.size(); ++index) {
            if (const auto& session = layout.leaves[index].session; !session.empty())
                await_pane(context, session, {here.server, panes[index]});
        }
        if (!multiplexer->sizes_splits())
            built.remark = formatted("{} makes its splits equal, so sizes were ignored", here.server.kind);
    }
    // The layout is there even if it cannot be brought to the front, and the user must hear where.
    if (const auto failure = attempt([&] { multiplexer->focus(panes.front(), here.pane); }))
        built.remark = failure->what();
    for (const auto& pane : panes)
        built.panes.push_back(multiplexer->target_name(pane));
    return built;
}

} // namespace muntin::client
