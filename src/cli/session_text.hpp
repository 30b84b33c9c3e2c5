#pragma once

#include "protocol/session_info.hpp"

// Sessions as text for a person.
namespace muntin::cli {

// Rows of cells, made safe for a terminal and lined up.
std::string table(const std::vector<std::vector<std::string>>& rows);

std::string session_table(const std::vector<protocol::SessionInfo>& sessions);
std::string session_details(const protocol::SessionInfo& session);

} // namespace muntin::cli
