#pragma once

#include "vt/parser/scan.hpp"
#include "vt/parser/sequence.hpp"
#include "vt/parser/transitions.hpp"
#include "vt/unicode/utf8.hpp"

#include <algorithm>
#include <string>

namespace muntin::vt {

// Room for a megabyte of OSC 52. A longer string is dropped whole.
inline constexpr std::size_t longest_control_string = (1 << 20) + 64;

template <typename Type>
concept ParserListener = requires(Type listener, std::string_view text, Sequence sequence, ControlString string) {
    listener.print_ascii(text);
    // No C0 controls, and never cut inside a valid code point, but not checked.
    listener.print(text);
    listener.execute('\n');
    listener.escape(sequence.name);
    listener.sequence(sequence);
    listener.string(string);
    // Asked after each sequence: whether to stop there.
    static_cast<bool>(listener.take_pause());
};

// Splits a program's output into text and control functions, however it is cut into chunks.
class Parser {
public:
    // Returns how many bytes it took: all, unless the listener pauses.
    template <ParserListener Listener>
    std::size_t feed(std::string_view bytes, Listener& listener) {
        const char* next = bytes.data();
        const char* const end = next + bytes.size();
        if (!m_cut.empty())
            next = finish_code_point(next, end, listener);
        while (next != end) {
            if (m_state == State::ground) {
                if (is_text_byte(*next)) {
                    next = take_text(next, end, listener);
                    continue;
                }
                if (*next != '\033') {
                    listener.execute(*next++);
                    continue;
                }
                if (const char* after = read_whole_sequence(next, end)) {
                    next = after;
                    listener.sequence(m_sequence);
                    if (listener.take_pause())
                        break;
                    continue;
                }
            }
            next = step(next, end, listener);
            if (listener.take_pause())
                break;
        }
        return next - bytes.data();
    }

private:
    using State = grammar::State;
    using Action = grammar::Action;

    template <typename Listener>
    const char* take_text(const char* next, const char* end, Listener& listener) {
        const TextSpan span = scan_text({next, end});
        std::string_view text(next, span.length);
        if (span.ascii) {
            listener.print_ascii(text);
        } else {
            if (next + span.length == end)
                hold_back_cut_code_point(text);
            listener.print(text);
        }
        return next + span.length;
    }

    void hold_back_cut_code_point(std::string_view& text) {
        for (std::size_t length = 1; length <= std::min<std::size_t>(3, text.size()); ++length) {
            const auto tail = text.substr(text.size() - length);
            if (decode_utf8(tail).status == Decoded::Status::cut) {
                m_cut = tail;
                return text.remove_suffix(length);
            }
        }
    }

    template <typename Listener>
    const char* finish_code_point(const char* next, const char* end, Listener& listener) {
        while (next != end && is_continuation(*next) && decode_utf8(m_cut).status == Decoded::Status::cut)
            m_cut += *next++;
        if (next != end || decode_utf8(m_cut).status != Decoded::Status::cut) {
            listener.print(m_cut);
            m_cut.clear();
        }
        return next;
    }

    // Reads a control sequence that is all here and has no intermediates, as nearly all are, without the table.
    // Returns its end, or null to leave it to the table.
    const char* read_whole_sequence(const char* next, const char* end) {
        if (end - next < 3 || next[1] != '[')
            return nullptr;
        next += 2;
        const std::uint32_t prefix = *next >= '<' && *next <= '?' ? *next++ : 0;
        std::uint64_t colons = 0;
        unsigned value = 0;
        for (int count = 0; next != end;) {
            const unsigned byte = static_cast<std::uint8_t>(*next++);
            if (byte - '0' < 10) {
                value = with_digit(value, byte);
                continue;
            }
            m_sequence.values[count++] = value;
            value = 0;
            if (byte >= 0x40 && byte < 0x7f) {
                m_sequence.count = count;
                m_sequence.colons = colons;
                m_sequence.name = prefix << 8 | byte;
                return next;
            }
            if ((byte != ';' && byte != ':') || count == Sequence::most_parameters)
                break;
            colons |= std::uint64_t{byte == ':'} << count;
        }
        return nullptr;
    }

    template <typename Listener>
    [[gnu::noinline]] const char* step(const char* next, const char* end, Listener& listener) {
        const char byte = *next;
        if ((m_state == State::command_string || m_state == State::other_string) && is_text_byte(byte))
            return take_string(next, end);
        const auto [action, state] = grammar::transitions[static_cast<int>(m_state)][static_cast<std::uint8_t>(byte)];
        m_state = state;
        switch (action) {
        case Action::none: break;
        case Action::execute: listener.execute(byte); break;
        case Action::begin: begin(); break;
        case Action::collect: collect(byte); break;
        case Action::digit: last_value() = with_digit(last_value(), byte); break;
        case Action::separator: separate(byte); break;
        case Action::dispatch_escape:
            collect(byte);
            listener.escape(m_sequence.name);
            break;
        case Action::dispatch_sequence:
            collect(byte);
            m_sequence.count = std::min(m_sequence.count, Sequence::most_parameters);
            listener.sequence(m_sequence);
            break;
        case Action::begin_string: begin_string(byte); break;
        case Action::dispatch_string:
            if (m_string_kind != StringKind::other)
                listener.string(ControlString{m_string_kind, m_string, byte == '\a' ? "\a" : "\033\\"});
            discard_string();
            break;
        case Action::begin_and_retry:
            discard_string();
            begin();
            return next;
        case Action::retry: return next;
        }
        return next + 1;
    }

    static unsigned with_digit(unsigned value, unsigned digit) {
        return std::min<unsigned>(value * 10 + (digit - '0'), Sequence::largest_value);
    }

    std::uint16_t& last_value() { return m_sequence.values[m_sequence.count - 1]; }

    void begin() {
        m_sequence.count = 1;
        m_sequence.colons = 0;
        m_sequence.name = 0;
        last_value() = 0;
    }

    // No function has a name of four bytes, so one that has grown that long stays unknown.
    void collect(char byte) { m_sequence.name = m_sequence.name << 8 | byte; }

    void separate(char byte) {
        m_sequence.colons |= std::uint64_t{byte == ':'} << m_sequence.count;
        m_sequence.count = std::min(m_sequence.count + 1, Sequence::most_parameters + 1);
        last_value() = 0;
    }

    void begin_string(char introducer) {
        discard_string();
        if (introducer == ']')
            m_string_kind = StringKind::operating_system;
        else if (introducer == 'P')
            m_string_kind = StringKind::device_control;
    }

    const char* take_string(const char* next, const char* end) {
        const auto length = scan_text({next, end}).length;
        if (m_string.size() + length > longest_control_string)
            discard_string();
        if (m_string_kind != StringKind::other)
            m_string.append(next, length);
        return next + length;
    }

    void discard_string() {
        constexpr std::size_t kept_capacity = 4096;
        m_string_kind = StringKind::other;
        m_string.clear();
        if (m_string.capacity() > kept_capacity)
            m_string.shrink_to_fit();
    }

    State m_state = State::ground;
    StringKind m_string_kind = StringKind::other;
    Sequence m_sequence;
    std::string m_string;
    // The start of a code point that the last chunk ended in.
    std::string m_cut;
};

} // namespace muntin::vt
