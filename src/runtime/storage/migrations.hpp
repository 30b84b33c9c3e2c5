#pragma once

#include "base/sqlite.hpp"

namespace muntin::runtime {

inline constexpr std::int64_t newest_format = 2;

// A new file has format 0.
std::int64_t format_of(sql::Database& database);
// Brings an older database up to this format. Each step is taken whole or not at all.
void migrate(sql::Database& database, std::int64_t format);

} // namespace muntin::runtime
