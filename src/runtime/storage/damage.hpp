#pragma once

#include "base/sqlite.hpp"
#include "protocol/home.hpp"

// What becomes of a damaged database. The runtime that finds the damage moves the file aside and gives way, since all
// of it is built to be killed at any moment. Its successor starts a new file, and takes what it can from the old.
namespace muntin::runtime {

// Starts the successor and asks this process to end. Returns what to tell whoever met the damage.
Error set_aside_and_give_way(const protocol::Home& home, std::string_view cause);

// The format of the database that has just been set aside, if one has.
std::optional<std::int64_t> format_to_salvage(const protocol::Home& home);
// Copies its rows to a new database of that format.
void salvage(const protocol::Home& home, sql::Database& database);

} // namespace muntin::runtime
