#include "protocol/number_keys.hpp"

#include "protocol/list_order.hpp"

#include <algorithm>

namespace muntin::protocol {

std::optional<std::size_t> NumberKeys::position_of(const SessionInfo& session) const {
    const std::size_t position = std::ranges::find(holders, session.target()) - holders.begin();
    return position < holders.size() ? std::optional(position) : std::nullopt;
}

void NumberKeys::give_out(const std::vector<SessionInfo>& listed,
                          const std::function<bool(const std::string&)>& is_listed_elsewhere) {
    constexpr std::size_t key_count = 9;
    holders.resize(key_count);
    for (auto& target : holders) {
        if (!target.empty() && std::ranges::count(listed, target, &SessionInfo::target) == 0 &&
            !(is_listed_elsewhere && is_listed_elsewhere(target)))
            target.clear();
    }
    const auto wants_key = [this](const SessionInfo& each) {
        return each.origin != Origin::filed && !position_of(each);
    };
    if (std::ranges::count(holders, "") == 0 || std::ranges::none_of(listed, wants_key))
        return;
    auto in_order = listed;
    ListOrder().sort(in_order, *this);
    for (const auto& session : in_order) {
        if (const auto unused = std::ranges::find(holders, ""); unused != holders.end() && wants_key(session))
            *unused = session.target();
    }
}

} // namespace muntin::protocol
