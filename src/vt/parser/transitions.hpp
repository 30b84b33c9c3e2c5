#pragma once

#include <array>
#include <cstdint>

// The grammar of ECMA-48 as a table, made at compile time. Text is UTF-8, so there are no eight-bit controls.
namespace muntin::vt::grammar {

enum class State : std::uint8_t {
    ground,
    escape,
    escape_intermediate,
    sequence_entry,
    sequence_parameters,
    sequence_intermediate,
    sequence_malformed,
    command_string,
    other_string,
    string_escape,
};

enum class Action : std::uint8_t {
    none,
    execute,
    begin,
    collect,
    digit,
    separator,
    dispatch_escape,
    dispatch_sequence,
    begin_string,
    dispatch_string,
    // The byte belongs to what comes next, and is read again in the new state.
    retry,
    begin_and_retry,
};

struct Transition {
    Action action = Action::none;
    State next = State::ground;
};

using Transitions = std::array<Transition, 256>;

constexpr Transitions transitions_from(State state) {
    Transitions table{};
    const auto on = [&](int first, int last, Action action, State next) {
        for (int byte = first; byte <= last; ++byte)
            table[byte] = {action, next};
    };
    const bool in_string = state == State::command_string || state == State::other_string;
    on(0x00, 0x1f, in_string ? Action::none : Action::execute, state);
    on(0x7f, 0x7f, Action::none, state);
    on(0x80, 0xff, Action::retry, State::ground);
    on(0x18, 0x18, Action::none, State::ground);
    on(0x1a, 0x1a, Action::none, State::ground);
    on(0x1b, 0x1b, in_string ? Action::none : Action::begin, in_string ? State::string_escape : State::escape);

    switch (state) {
    case State::escape:
    case State::escape_intermediate:
        on(0x20, 0x2f, Action::collect, State::escape_intermediate);
        on(0x30, 0x7e, Action::dispatch_escape, State::ground);
        if (state == State::escape) {
            on('[', '[', Action::none, State::sequence_entry);
            on(']', ']', Action::begin_string, State::command_string);
            for (const char introducer : {'P', 'X', '^', '_'})
                on(introducer, introducer, Action::begin_string, State::other_string);
        }
        break;
    case State::sequence_entry:
    case State::sequence_parameters:
    case State::sequence_intermediate:
        on(0x20, 0x2f, Action::collect, State::sequence_intermediate);
        on(0x30, 0x3f, Action::none, State::sequence_malformed);
        on(0x40, 0x7e, Action::dispatch_sequence, State::ground);
        if (state != State::sequence_intermediate) {
            on('0', '9', Action::digit, State::sequence_parameters);
            on(':', ';', Action::separator, State::sequence_parameters);
            // Outside the standard, but programs ask about modifyOtherKeys with "CSI > 4 ; ? m".
            on('?', '?', Action::collect, State::sequence_intermediate);
        }
        if (state == State::sequence_entry)
            on('<', '?', Action::collect, State::sequence_parameters);
        break;
    case State::sequence_malformed:
        on(0x20, 0x3f, Action::none, state);
        on(0x40, 0x7e, Action::none, State::ground);
        break;
    case State::command_string: on('\a', '\a', Action::dispatch_string, State::ground); break;
    case State::string_escape:
        on(0x00, 0xff, Action::begin_and_retry, State::escape);
        on('\\', '\\', Action::dispatch_string, State::ground);
        break;
    // Text, in the ground state and in strings, is taken in runs and never looked up.
    case State::ground:
    case State::other_string: break;
    }
    return table;
}

inline constexpr auto transitions = [] {
    std::array<Transitions, static_cast<int>(State::string_escape) + 1> tables{};
    for (std::size_t state = 0; state < tables.size(); ++state)
        tables[state] = transitions_from(static_cast<State>(state));
    return tables;
}();

} // namespace muntin::vt::grammar
