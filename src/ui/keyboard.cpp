#include "ui/keyboard.hpp"

#include "base/format.hpp"
#include "base/overloaded.hpp"
#include "base/scheduling.hpp"

#include <poll.h>
#include <unistd.h>

namespace muntin::ui {
namespace {

using namespace std::chrono_literals;

// A terminal writes a sequence in one piece, so the rest of one follows its ESC almost at once, even over ssh.
constexpr Duration escape_time = 8ms;
constexpr Duration slowest_answer = 500ms;
// Programs work the other 240 out for themselves.
constexpr int themed_colors = 16;

} // namespace

Keyboard::Keyboard(Handlers handlers)
    : m_handlers(std::move(handlers)), m_escape([this] {
          m_decoder.settle(m_inputs);
          dispatch();
      }),
      m_input(Descriptor::copy_of(STDIN_FILENO), {[this](std::string_view bytes) {
                                                      m_decoder.feed(bytes, m_inputs);
                                                      dispatch();
                                                  },
                                                  m_handlers.on_hang_up}) {
    ask_for_prompt_wakeups();
}

void Keyboard::ask_for_palette(std::string& bytes) {
    bytes += "\x1b]10;?\x1b\\\x1b]11;?\x1b\\";
    for (int index = 0; index < themed_colors; ++index)
        bytes += formatted("\x1b]4;{};?\x1b\\", index);
    bytes += "\x1b[c";
    ++m_unanswered;
    m_answers_due = after(slowest_answer);
}

void Keyboard::wait_for_answers() {
    m_answered.wait_until([this] { return m_unanswered == 0; }, m_answers_due);
}

bool Keyboard::has_unread_input() const {
    pollfd input{STDIN_FILENO, POLLIN};
    return m_decoder.ambiguous() || ::poll(&input, 1, 0) != 0;
}

void Keyboard::dispatch() {
    const Overloaded take{[this](vt::InputEvent& event) { m_events.push_back(std::move(event)); },
                          [this](vt::PaletteEntry entry) {
                              std::erase_if(m_palette, [&](const auto& known) { return known.slot == entry.slot; });
                              m_palette.push_back(entry);
                          },
                          [this](vt::AttributesReport) {
                              m_unanswered = std::max(0, m_unanswered - 1);
                              m_answered.notify();
                              m_handlers.on_palette();
                          },
                          [this](vt::ThemeReport) { m_handlers.on_theme_change(); },
                          [this](vt::OversizedPaste) { m_handlers.on_oversized_paste(); }};
    for (auto& input : m_inputs)
        std::visit(take, input);
    m_inputs.clear();
    if (!m_events.empty())
        m_handlers.on_events(m_events);
    m_events.clear();
    m_escape.set(m_decoder.ambiguous() ? after(escape_time) : never);
}

} // namespace muntin::ui
