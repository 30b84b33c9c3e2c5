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
    // Takes any result or event. What does not fit its shape is made harmless, and left for its reader to refuse.
    json::value of(const protocol::Shape& shape, json::value value) const;
    Error error(const json::value& value) const;

private:
    void translate(const protocol::Shape& declared, json::value& value) const;
    std::string translate_text(protocol::Meaning meaning, std::string_view text) const;
    void translate_record(const protocol::Shape& shape, json::object& object) const;

    std::string m_name;
    std::string m_identity;
};

} // namespace muntin::runtime
