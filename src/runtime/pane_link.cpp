#include "runtime/pane_link.hpp"

#include "vt/capture.hpp"
#include "vt/input_encoder.hpp"

namespace muntin::runtime {
namespace {

protocol::Contents contents_of(std::string_view capture, const adapters::Pane& pane) {
    const auto terminal = vt::replay_capture(capture, pane.size);
    protocol::Contents contents{terminal.image(), terminal.history()};
    contents.screen.title = pane.title;
    contents.screen.cursor = {pane.cursor.value_or(Point()), pane.cursor && pane.cursor_visible};
    return contents;
}

} // namespace

bool PaneLink::set_capture(std::string capture) {
    if (capture == m_capture)
        return false;
    m_capture = std::move(capture);
    ++m_changes;
    return true;
}

std::optional<Size> PaneLink::size() const {
    const auto* pane = m_watch->find(m_id);
    return pane ? std::optional(clamp_screen(pane->size)) : std::nullopt;
}

protocol::Contents PaneLink::read(bool history) {
    m_watch->refresh();
    if (m_watch->fault())
        throw Error(*m_watch->fault());
    const auto listed = pane();
    return contents_of(history ? m_watch->multiplexer().read_history(listed) : m_capture, listed);
}

protocol::Typed PaneLink::type(protocol::Type input) {
    auto& multiplexer = m_watch->multiplexer();
    if (const auto reason = multiplexer.why_read_only())
        throw Error(ExitCode::refused, *reason);
    std::string keys;
    const auto send_keys = [&] {
        if (!keys.empty())
            multiplexer.type(m_id, std::exchange(keys, {}));
    };
    for (const auto& event : input.events) {
        if (const auto* paste = std::get_if<vt::PasteEvent>(&event)) {
            send_keys();
            multiplexer.paste(m_id, paste->text);
        } else {
            // No multiplexer tells us the program's keyboard modes, and every program reads the oldest spelling.
            vt::encode_input(event, {}, keys);
        }
    }
    send_keys();
    m_watch->poke();
    return protocol::Typed::written;
}

adapters::Pane PaneLink::pane() const {
    const auto* pane = m_watch->find(m_id);
    if (!pane)
        throw Error(ExitCode::no_such_target, "the pane " + m_watch->multiplexer().target_name(m_id) + " has closed");
    return *pane;
}

} // namespace muntin::runtime
