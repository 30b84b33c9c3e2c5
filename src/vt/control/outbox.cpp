#include "vt/control/outbox.hpp"

namespace muntin::vt {
namespace {

constexpr std::size_t most_reply_bytes = 64 << 10;
constexpr std::size_t most_notices = 64;

} // namespace

void Outbox::reply(std::string_view bytes) {
    if (m_replies.size() + bytes.size() <= most_reply_bytes)
        m_replies += bytes;
}

void Outbox::notify(Notice::Kind kind, std::string text) {
    if (kind == Notice::Kind::bell || kind == Notice::Kind::clipboard)
        std::erase_if(m_notices, [&](const Notice& notice) { return notice.kind == kind; });
    if (m_notices.size() == most_notices)
        m_notices.erase(m_notices.begin());
    m_notices.push_back({kind, std::move(text)});
}

} // namespace muntin::vt
