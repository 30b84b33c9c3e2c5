#pragma once

#include "base/loop.hpp"
#include "vt/events.hpp"

namespace muntin::ui {

// Keys that follow each other more closely than this are one run of typing.
inline constexpr Duration typing_pause = std::chrono::milliseconds(400);

// What a key would do if it were part of a sentence. Every action and every mode must say this of each key.
enum class KeyEffect {
    // The key means nothing here, or is refused.
    none,
    // It goes into a line, a form or a program.
    text,
    // It moves the selection, scrolls, or ticks an option.
    move,
    // It changes only what is shown.
    view,
    // It opens a line, a form, a list or a question.
    open,
    // It chooses from a list, perhaps after the start of a name, and may lead to another program.
    choose,
    // It may give the keyboard to a program, which would get the rest of the sentence.
    hand_over,
    // It sends the line as a prompt.
    send_prompt,
    // It sends the line as an answer.
    send_answer,
    // It answers, interrupts, confirms, starts or ends something.
    act,
};

// A character, Enter, Tab or Backspace. A sentence is made of these, and never of arrows or control keys.
bool is_typing(vt::KeyEvent key);

// Tells deliberate keys from a sentence that has landed in the wrong place, by the pauses between them.
class TypingGuard {
public:
    enum class Ruling {
        run_now,
        // The key acts only if `note_pause` comes before any other key.
        run_after_pause,
        // The key does nothing this time, but may be pressed again.
        ask_again,
        // This is a sentence, so keys must do nothing until Esc.
        lock,
    };

    Ruling judge(vt::KeyEvent key, KeyEffect effect);
    // For Esc, a click or the like. A line may be opened straight after one, but nothing may be answered.
    void note_other_input();
    void note_paste(bool into_line);
    // Esc and the next key came as one, or else that was an Alt key which was not meant for the list.
    void note_doubtful_key() { m_run = Run::interrupted; }
    // No key has come for `typing_pause`.
    void note_pause() { *this = {}; }

private:
    // What the keys since the last pause amount to. A key of a sentence never moves it back in this order.
    enum class Run { none, moves, interrupted, typing, suspect };

    Ruling advance(Run run, Ruling ruling);

    Run m_run = Run::none;
    // The key that opened the line followed others, as in "keep going", which may also have chosen the wrong agent.
    bool m_opened_amid_run = false;
};

} // namespace muntin::ui
