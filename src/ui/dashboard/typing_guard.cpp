#include "ui/dashboard/typing_guard.hpp"

#include <algorithm>

namespace muntin::ui {

bool is_typing(vt::KeyEvent key) {
    return (key.modifiers & ~vt::modifier::shift) == 0 && key.code != vt::key::escape && key.code < vt::key::insert;
}

TypingGuard::Ruling TypingGuard::judge(vt::KeyEvent key, KeyEffect effect) {
    if (!is_typing(key)) {
        note_other_input();
        return Ruling::run_now;
    }
    const Run before = m_run;
    const bool amid_typing = before == Run::typing;
    if (before == Run::suspect && effect != KeyEffect::text)
        return Ruling::lock;
    switch (effect) {
    case KeyEffect::move: return advance(Run::moves, Ruling::run_now);
    case KeyEffect::text:
    case KeyEffect::view: return advance(Run::typing, Ruling::run_now);
    case KeyEffect::none: return advance(Run::suspect, amid_typing ? Ruling::lock : Ruling::run_now);
    case KeyEffect::open:
        m_opened_amid_run = before != Run::none;
        return advance(Run::typing, amid_typing ? Ruling::lock : Ruling::run_now);
    case KeyEffect::choose: return advance(Run::suspect, Ruling::run_after_pause);
    case KeyEffect::hand_over:
        // No sentence begins with Enter.
        if (before == Run::none && key.code == vt::key::enter)
            return advance(Run::typing, Ruling::run_now);
        break;
    case KeyEffect::send_prompt: return advance(Run::typing, m_opened_amid_run ? Ruling::ask_again : Ruling::run_now);
    case KeyEffect::send_answer:
        return advance(Run::typing, before == Run::none ? Ruling::run_after_pause : Ruling::ask_again);
    case KeyEffect::act: break;
    }
    if (before == Run::interrupted)
        return advance(Run::suspect, Ruling::ask_again);
    return advance(Run::suspect, amid_typing ? Ruling::lock : Ruling::run_after_pause);
}

void TypingGuard::note_other_input() {
    m_run = std::min(m_run, Run::interrupted);
}

void TypingGuard::note_paste(bool into_line) {
    m_run = into_line ? Run::typing : Run::suspect;
}

TypingGuard::Ruling TypingGuard::advance(Run run, Ruling ruling) {
    m_run = std::max(m_run, run);
    return ruling;
}

} // namespace muntin::ui
