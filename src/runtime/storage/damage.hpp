#pragma once

#include "base/sqlite.hpp"
#include "protocol/home.hpp"

// What becomes of a damaged database. The runtime that finds the damage moves the file aside and gives way, since all
// of it is built to be killed at any moment. Its successor starts a new file, and takes what it can from the old.
namespace muntin::runtime {

// Starts the successor and asks this process to end. Returns what to tell whoever met the damage.
Error set_aside_and_give_way(const protocol::Home& home, std::string_view cause);

// Does nothing unless a database has just been set aside.
void salvage(const protocol::Home& home, sql::Database& database);

} // namespace muntin::runtime
