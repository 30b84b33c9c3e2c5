#pragma once

#include "vt/notice.hpp"

#include <string_view>
#include <utility>
#include <vector>

namespace muntin::vt {

// What waits to be taken from a terminal. It stays bounded even if nobody comes for it.
class Outbox {
public:
    // Dropped whole, if too much is waiting.
    void reply(std::string_view bytes);
    // A bell or a clipboard write replaces the one that is waiting. If too many notices are, the oldest goes.
    void notify(Notice::Kind kind, std::string text = {});

    std::string take_replies() { return std::exchange(m_replies, {}); }
    std::vector<Notice> take_notices() { return std::exchange(m_notices, {}); }

private:
    std::string m_replies;
    std::vector<Notice> m_notices;
};

} // namespace muntin::vt
