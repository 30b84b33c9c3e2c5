#pragma once

#include "agents/catalog.hpp"
#include "protocol/operations/relayed.hpp"

namespace muntin::client {

// The instruction files and agent definitions that exist for the session's agent, or with none, for any agent.
std::vector<Path> documents_of(const protocol::SessionInfo& session, const agents::Catalog& catalog);
// The same, with what each holds.
std::vector<op::Document> read_documents(const protocol::SessionInfo& session, const agents::Catalog& catalog);

} // namespace muntin::client
