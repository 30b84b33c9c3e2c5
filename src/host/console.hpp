#pragma once

#include "host/program.hpp"
#include "host/tidier.hpp"
#include "host/waker.hpp"

namespace muntin::host {

// A program joined to an emulator: its output becomes a screen, its queries are answered, and events become its input.
class Console {
public:
    struct Handlers {
        // The screen is whole again after some output.
        Callback on_change;
        std::function<void(ExitStatus)> on_exit;
    };

    Console(const protocol::Prepare& plan, Size size, std::span<const vt::PaletteEntry> palette, Handlers handlers);

    Program& program() { return m_program; }
    vt::Terminal& terminal() { return m_terminal; }
    Tidier& tidier() { return m_tidier; }
    const std::uint64_t& keystrokes() const { return m_keystrokes; }

    void resize(Size size);
    void set_palette(std::span<const vt::PaletteEntry> palette);
    protocol::Typed type(std::span<const vt::InputEvent> events);
    // Types only if all pending output has been read, nobody has typed, the guard's rows are as they were, and the
    // program has dealt with every earlier key.
    protocol::Typed type_guarded(std::span<const vt::InputEvent> events, const protocol::Guard& guard);

private:
    enum class Keys { none, a_persons, guarded };

    void take_output(std::string_view output);
    protocol::Typed write(std::span<const vt::InputEvent> events);

    vt::Terminal m_terminal;
    Tidier m_tidier{m_terminal};
    Callback m_on_change;
    Timer m_unfinished_frame;
    std::uint64_t m_keystrokes = 0;
    // The program has written nothing since these keys. It may have read them and then stalled, or a wrapper may have
    // read them for it.
    Keys m_unanswered = Keys::none;
    Program m_program;
    Waker m_waker{m_program};
};

// A key, paste or click, as opposed to a movement of the mouse or the focus.
bool is_deliberate(const vt::InputEvent& event);

} // namespace muntin::host
