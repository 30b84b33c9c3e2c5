#pragma once

#include "client/new_session.hpp"

// A SessionWish on its way to a remote. Its name goes as the target, and its default folder is the remote's home.
namespace muntin::client {

json::value to_json(const SessionWish& wish);
SessionWish wish_from(const json::value& value);

} // namespace muntin::client
