#pragma once

#include "base/error.hpp"
#include "protocol/home.hpp"
#include "protocol/session_info.hpp"

namespace muntin::runtime {

// Turns what a remote says into what our clients may be told: its names and ids become ours, what only has a meaning
// on that machine goes, and nothing is left that could act on a terminal.
class Translation {
public:
    // `identity` tells this remote from every other, and stays the same from one runtime to the next.
    Translation(std::string name, std::string identity) : m_name(std::move(name)), m_identity(std::move(identity)) {}

    // What stands here for an id of the remote's.
    protocol::HostId local_id(std::string_view id) const;
    // Any result or event. Throws if a session or a proposal in it is malformed.
    json::value result(std::string_view operation, json::value value) const;
    Error error(const json::value& value) const;

private:
    void translate(json::value& value, std::string_view key) const;
    void translate_members(json::object& object) const;

    std::string m_name;
    std::string m_identity;
};

} // namespace muntin::runtime
