#pragma once

#include "protocol/session_info.hpp"

#include <functional>

namespace muntin::protocol {

// Says which session each of the keys 1 to 9 selects. The runtime gives them out, so that a number means the same in
// every dashboard and sidebar that is open.
struct NumberKeys {
    // These are the sessions' targets, which outlast a rename and a resume. A free key has an empty one.
    std::vector<std::string> holders;

    // Counts the keys from 0.
    std::optional<std::size_t> position_of(const SessionInfo& session) const;
    // Frees the key of each session that is in no dashboard's list, and gives the free keys to those in this list that
    // have none, from the top down.
    void give_out(const std::vector<SessionInfo>& listed,
                  const std::function<bool(const std::string& target)>& is_listed_elsewhere = {});

    bool operator==(const NumberKeys&) const = default;
};
BOOST_DESCRIBE_STRUCT(NumberKeys, (), (holders))

} // namespace muntin::protocol
