#include "relay/operations.hpp"

#include "base/home_folder.hpp"
#include "client/check.hpp"
#include "client/documents.hpp"
#include "client/history.hpp"
#include "client/landing/land.hpp"
#include "client/landing/pull_request.hpp"
#include "client/landing/worktrees.hpp"
#include "client/new_session.hpp"
#include "client/new_task.hpp"
#include "client/resume.hpp"
#include "protocol/operations/viewing.hpp"

namespace muntin::relay {
namespace {

protocol::SessionInfo handle(client::Context& context, op::RemoteNew given) {
    auto& options = given.options;
    options.name.reset();
    if (!given.target.name.empty())
        protocol::check_session_name(options.name.emplace(given.target.name));
    if (options.folder)
        options.folder = expanded_path(options.folder->native());
    options.default_folder = ".";
    return client::new_session(context, options);
}

protocol::SessionInfo handle(client::Context& context, const op::RemoteResume& given) {
    return client::resume_session(context, context.runtime().call(op::Find{given.target}),
                                  given.fresh ? client::IfLost::start_afresh : client::IfLost::refuse);
}

protocol::SessionInfo handle(client::Context& context, const op::RemoteFork& given) {
    return client::fork_session(context, context.runtime().call(op::Find{given.target}), given.name, given.profile);
}

protocol::SessionInfo handle(client::Context& context, op::RemoteTakeUp given) {
    if (given.folder)
        given.folder = expanded_path(given.folder->native());
    return client::take_up_conversation(context, given.target.name, given.folder);
}

std::vector<op::Document> handle(client::Context& context, const op::RemoteDocuments& given) {
    return client::read_documents(context.runtime().call(op::Find{given.target}), context.catalog());
}

std::vector<op::StartedTask> handle(client::Context& context, op::RemoteTask given) {
    auto& options = given.options;
    if (options.folder)
        options.folder = std::filesystem::absolute(expanded_path(options.folder->native()));
    options.default_folder = ".";
    return client::start_tasks(context, options);
}

std::optional<op::CheckReport> handle(client::Context& context, const op::RemoteCheck& given) {
    const auto result = client::check_session(context, context.runtime().call(op::Find{given.target}));
    return result ? std::optional(client::report_of(*result)) : std::nullopt;
}

op::Landed handle(client::Context& context, const op::RemoteLand& given) {
    return client::land(context, context.runtime().call(op::Find{given.target}), given.options);
}

op::TrashMove handle(client::Context& context, const op::RemoteDiscard& given) {
    return client::discard(context, given.target.name);
}

op::TrashMove handle(client::Context& context, const op::RemoteRestore& given) {
    return client::restore(context, given.target.name);
}

op::WorktreeEntry handle(client::Context& context, const op::RemoteWorktree& given) {
    return client::worktree_of(context, context.runtime().call(op::Find{given.target}));
}

std::vector<op::WorktreeEntry> handle(client::Context& context, const op::RemoteWorktrees&) {
    return client::list_worktrees(context);
}

std::vector<op::WorktreeEntry> handle(client::Context& context, const op::RemotePrune&) {
    return client::prune_worktrees(context);
}

protocol::Nothing handle(client::Context& context, const op::RemotePullRequest& given) {
    client::refresh_pull_request(context, context.runtime().call(op::Find{given.target}));
    return {};
}

template <typename... Ops>
json::value handle_one_of(boost::mp11::mp_list<Ops...>, client::Context& context, const protocol::Operation& operation,
                          const json::value& arguments) {
    json::value result;
    ((operation.request == &protocol::shape_of<Ops>
          ? void(result = protocol::encoded<typename Ops::Result>(handle(context, protocol::from_json<Ops>(arguments))))
          : void()),
     ...);
    return result;
}

} // namespace

json::value carry_out_here(client::Context& context, const protocol::Operation& operation,
                           const json::value& arguments) {
    return handle_one_of(boost::mp11::mp_append<op::RelayedOperations, op::RelayedLandingOperations>(), context,
                         operation, arguments);
}

} // namespace muntin::relay
