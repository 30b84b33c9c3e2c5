#include "runtime/watching/replies.hpp"

#include "vt/line_text.hpp"

namespace muntin::runtime {

void await_stored(Session& session, Deadline deadline, const std::function<bool()>& stored) {
    using namespace std::chrono_literals;
    for (Duration pause = 2ms; !stored() && Clock::now() < deadline; pause = std::min<Duration>(pause * 2, 100ms))
        session.changed.wait(std::min(after(pause), deadline));
}

AgentText reply_on_screen(const agents::Agent& agent, Session& session) {
    auto [screen, lines] = session.link->read(true);
    lines.insert(lines.end(), screen.rows.begin(), screen.rows.end());
    return agents::last_message_on_screen(agent, vt::to_text(lines, vt::Markup::plain, vt::Wrapping::keep_rows));
}

} // namespace muntin::runtime
