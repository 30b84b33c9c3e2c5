#include "host/console.hpp"

#include "vt/input_encoder.hpp"

#include <algorithm>

namespace muntin::host {
namespace {

using protocol::Typed;

// A program that dies or stalls half-way through a frame must not freeze its screen for good.
constexpr Duration longest_frame = std::chrono::seconds(1);

} // namespace

Console::Console(const protocol::Prepare& plan, Size size, std::span<const vt::PaletteEntry> palette, Handlers handlers)
    : m_terminal(size, {plan.history_lines, plan.report_checksums}), m_on_change(std::move(handlers.on_change)),
      m_unfinished_frame([this] {
          m_terminal.end_synchronizing();
          m_on_change();
      }),
      m_program(plan, size, {[this](std::string_view output) { take_output(output); }, std::move(handlers.on_exit)}) {
    m_terminal.set_palette(palette);
}

void Console::take_output(std::string_view output) {
    if (m_unanswered != Keys::none && !m_program.has_unread_input())
        m_unanswered = Keys::none;
    while (!output.empty()) {
        output.remove_prefix(m_terminal.feed_frame(output));
        if (!m_terminal.synchronizing()) {
            m_unfinished_frame.cancel();
            m_on_change();
        }
    }
    if (m_terminal.synchronizing() && !m_unfinished_frame.pending())
        m_unfinished_frame.set(after(longest_frame));
    m_program.answer(m_terminal.take_replies());
    m_tidier.note_output();
}

void Console::resize(Size size) {
    m_terminal.resize(size);
    m_program.resize(size);
    m_tidier.tidy_soon();
}

void Console::set_palette(std::span<const vt::PaletteEntry> palette) {
    m_terminal.set_palette(palette);
    m_program.answer(m_terminal.take_replies());
}

Typed Console::type(std::span<const vt::InputEvent> events) {
    if (std::any_of(events.begin(), events.end(), is_deliberate)) {
        ++m_keystrokes;
        m_unanswered = Keys::a_persons;
    }
    return write(events);
}

Typed Console::type_guarded(std::span<const vt::InputEvent> events, const protocol::Guard& guard) {
    if (guard.keystrokes != m_keystrokes)
        return Typed::somebody_typed;
    if (!m_program.catch_up() || m_terminal.synchronizing())
        return Typed::screen_changed;
    vt::Line line;
    for (const auto& row : guard.rows) {
        if (row.number < 0 || row.number >= m_terminal.size().rows)
            return Typed::screen_changed;
        m_terminal.read_row(row.number, line);
        if (line != row.line)
            return Typed::screen_changed;
    }
    // A key that an idle agent ignores must not hold up prompts for ever, and a paste answers no dialog.
    const bool pastes = !events.empty() && std::holds_alternative<vt::PasteEvent>(events.front());
    if (m_unanswered == Keys::guarded || (m_unanswered == Keys::a_persons && !pastes) || m_program.has_unread_input())
        return Typed::not_reading;
    const auto typed = write(events);
    if (typed == Typed::written)
        m_unanswered = Keys::guarded;
    return typed;
}

Typed Console::write(std::span<const vt::InputEvent> events) {
    const auto modes = m_terminal.input_modes();
    std::string bytes;
    for (const auto& event : events) {
        vt::encode_input(event, modes, bytes);
        m_waker.note_typed(event);
    }
    return m_program.write(std::move(bytes)) ? Typed::written : Typed::not_reading;
}

bool is_deliberate(const vt::InputEvent& event) {
    if (const auto* mouse = std::get_if<vt::MouseEvent>(&event))
        return mouse->action == vt::MouseAction::press;
    return !std::holds_alternative<vt::FocusEvent>(event);
}

} // namespace muntin::host
