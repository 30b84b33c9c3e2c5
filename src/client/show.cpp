#include "client/show.hpp"

#include "adapters/reach.hpp"
#include "adapters/sidebar.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "protocol/host_messages.hpp"

namespace muntin::client {

op::Location locate(Context& context, const protocol::Target& target,
                    const std::optional<adapters::PaneAddress>& here) {
    return context.runtime().call(op::Locate{target, here ? protocol::Servers{here->server} : protocol::Servers()});
}

op::Location await_pane(Context& context, const std::string& name, const adapters::PaneAddress& pane) {
    return context.runtime().call(op::Locate{.target = name, .await_pane = pane});
}

adapters::PaneAddress required_pane(Context& context) {
    if (auto here = context.here())
        return *here;
    throw Error(formatted("this terminal is not in a multiplexer ({}); `muntin doctor` says why, and `muntin attach` "
                          "needs none",
                          join(adapters::kinds(), ", ")));
}

std::vector<std::string> viewer_command(const Context& context, const std::string& name) {
    return context.command({"attach", "--own-pane", name});
}

adapters::Placement roomy_placement(Context& context) {
    const auto here = context.here();
    for (const auto& pane : here ? adapters::connect(here->server)->list() : std::vector<adapters::Pane>()) {
        if (pane.id == here->pane && pane.size.columns >= 2 * protocol::smallest_automatic_size.columns)
            return adapters::Placement::right;
    }
    return adapters::Placement::tab;
}

void toggle_sidebar(Context& context, int columns, const Path& folder) {
    adapters::toggle_sidebar(required_pane(context),
                             adapters::PaneRequest{.command = context.command({"sidebar", "--own-pane"}),
                                                   .folder = folder,
                                                   .cells = columns});
}

void focus(Context& context, const adapters::PaneAddress& pane) {
    const auto here = context.here();
    const bool same_server = here && adapters::same_run(here->server, pane.server);
    adapters::connect(pane.server)->focus(pane.pane, same_server ? std::optional(here->pane) : std::nullopt);
}

Shown show_in_pane(Context& context, const protocol::Target& target, adapters::PaneRequest request) {
    const auto here = context.here();
    const auto [session, pane] = locate(context, target, here);
    if (!session.live())
        throw Error(formatted("'{}' has ended, so there is nothing to open", session.name));
    if (session.remote && session.origin != protocol::Origin::hosted)
        throw Error(formatted("'{}' is in a pane of a multiplexer on {}; log in there to open it", session.name,
                              *session.remote));
    // A pane on another server is no use to somebody in this one, if they can have one here.
    if (pane &&
        (session.origin != protocol::Origin::hosted || !here || adapters::same_run(here->server, pane->server))) {
        focus(context, *pane);
        return {session, false};
    }

    const auto beside = required_pane(context);
    request.command = viewer_command(context, session.target());
    request.name = session.name;
    // Where the user's own next split will start, unless it has been deleted under the session.
    std::error_code ignored;
    request.folder = session.remote ? std::filesystem::current_path(ignored).native() : session.cwd;
    if (!std::filesystem::is_directory(request.folder, ignored))
        request.folder = "/";
    const auto opened = adapters::connect(beside.server)->open(beside.pane, request);
    auto shown = await_pane(context, session.target(), {beside.server, opened}).session;
    if (shown.live())
        shown.pane = protocol::PaneMark{beside.server.kind, opened.text};
    return {shown, true};
}

} // namespace muntin::client
