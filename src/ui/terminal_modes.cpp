#include "ui/terminal_modes.hpp"

#include "base/descriptor.hpp"
#include "base/error.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>
#include <vector>

namespace muntin::ui {
namespace {

// These modes are paste, focus and theme reports, SGR mouse positions, and modifyOtherKeys.
constexpr std::string_view reports_on = "\x1b[?2004h\x1b[?1004h\x1b[?2031h\x1b[?1006h\x1b[>4;2m";
constexpr std::string_view reports_off = "\x1b[?2004l\x1b[?1004l\x1b[?2031l\x1b[?1006l\x1b[>4m";
// Each screen has its own stack of keyboard flags. These ask for keys that cannot be mistaken, each with its place on
// a US keyboard.
constexpr std::string_view push_kitty_keys = "\x1b[>5u";
constexpr std::string_view pop_kitty_keys = "\x1b[<u";
constexpr std::string_view mouse_off = "\x1b[?1003l\x1b[?1002l\x1b[?1000l";
constexpr std::string_view pop_title = "\x1b[23;2t";
// This ends a sequence, link or frame that a signal cut short, and shows a plain cursor.
constexpr std::string_view plain_drawing = "\x1b\\\x1b]8;;\x1b\\\x1b[?2026l\x1b[m\x1b[?7h\x1b[0 q\x1b[?25h";

constexpr std::array fatal_signals{SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGABRT, SIGBUS,  SIGFPE,
                                   SIGSEGV, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGTRAP};

// A signal handler can reach only globals.
termios cooked;
volatile std::sig_atomic_t on_alternate_screen = 0;
volatile std::sig_atomic_t title_pushed = 0;

void restore() {
    // A terminal that has stopped reading must not keep us from ending.
    pollfd output{STDOUT_FILENO, POLLOUT, 0};
    const bool writable = ::poll(&output, 1, 1000) > 0;
    set_blocking(STDIN_FILENO, true);
    set_blocking(STDOUT_FILENO, true);
    if (writable) {
        for (const auto bytes : {plain_drawing, mouse_off, reports_off, pop_kitty_keys})
            write_all(STDOUT_FILENO, bytes);
        write_all(STDOUT_FILENO, on_alternate_screen ? "\x1b[?1049l" : "");
        write_all(STDOUT_FILENO, title_pushed ? pop_title : "");
    }
    ::tcsetattr(STDIN_FILENO, TCSANOW, &cooked);
    on_alternate_screen = 0;
    title_pushed = 0;
}

void restore_and_die(int signal) {
    restore();
    ::raise(signal);
}

void catch_fatal_signals(void (*handler)(int)) {
    // The handler has a stack of its own, in case the crash is an overflow of the usual one.
    static std::vector<char> stack(128 << 10);
    stack_t alternate{};
    alternate.ss_sp = stack.data();
    alternate.ss_size = stack.size();
    ::sigaltstack(&alternate, nullptr);
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_ONSTACK);
    sigfillset(&action.sa_mask);
    for (const int signal : fatal_signals)
        ::sigaction(signal, &action, nullptr);
}

} // namespace

TerminalModes::TerminalModes(std::string& bytes) {
    // In the background this stops us until we are in the foreground, where the settings are the ones to save.
    ::tcdrain(STDIN_FILENO);
    // They are saved only once, since a program that borrowed the terminal may have left its own.
    static const bool saved = ::tcgetattr(STDIN_FILENO, &cooked) == 0;
    if (!saved)
        throw_errno("cannot use the terminal");
    catch_fatal_signals(restore_and_die);
    m_raw = cooked;
    ::cfmakeraw(&m_raw);
    reassert();
    bytes += reports_on;
    bytes += push_kitty_keys;
}

TerminalModes::~TerminalModes() {
    restore();
    catch_fatal_signals(SIG_DFL);
}

void TerminalModes::reassert() {
    ::tcsetattr(STDIN_FILENO, TCSANOW, &m_raw);
    set_blocking(STDIN_FILENO, false);
    set_blocking(STDOUT_FILENO, false);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): only the holder of the modes may change them
bool TerminalModes::use_alternate_screen(bool alternate, std::string& bytes) {
    if (alternate == (on_alternate_screen != 0))
        return false;
    on_alternate_screen = alternate;
    bytes += pop_kitty_keys;
    bytes += alternate ? "\x1b[?1049h" : "\x1b[?1049l";
    bytes += push_kitty_keys;
    return true;
}

void TerminalModes::track_mouse(vt::MouseTracking tracking, std::string& bytes) {
    if (std::exchange(m_mouse, tracking) == tracking)
        return;
    bytes += mouse_off;
    switch (tracking) {
    case vt::MouseTracking::off: break;
    case vt::MouseTracking::presses:
    case vt::MouseTracking::clicks: bytes += "\x1b[?1000h"; break;
    case vt::MouseTracking::drags: bytes += "\x1b[?1002h"; break;
    case vt::MouseTracking::motion: bytes += "\x1b[?1003h"; break;
    }
}

void TerminalModes::set_title(const std::string& title, std::string& bytes) {
    if (title == m_title)
        return;
    if (!title_pushed)
        bytes += "\x1b[22;2t";
    title_pushed = 1;
    m_title = title;
    bytes += "\x1b]2;" + title + "\x1b\\";
}

void TerminalModes::restore_title(std::string& bytes) {
    if (title_pushed)
        bytes += pop_title;
    title_pushed = 0;
    m_title.clear();
}

} // namespace muntin::ui
