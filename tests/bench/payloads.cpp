#include "bench/payloads.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <random>

namespace muntin::bench {
namespace {

using Choices = std::vector<std::string_view>;

// Each statement draws at most once, because compilers evaluate arguments in different orders.
class Generator {
public:
    explicit Generator(std::uint32_t seed) : m_random(seed) {}

    std::string generate(Payload kind, std::size_t bytes) {
        while (m_text.size() < bytes) {
            switch (kind) {
            case Payload::plain_log: log_line(); break;
            case Payload::colored_diff: diff_line(); break;
            case Payload::cjk_and_emoji: cjk_line(); break;
            case Payload::inline_redraws: inline_frame(); break;
            case Payload::full_screen: full_frame(); break;
            }
        }
        return std::move(m_text);
    }

private:
    int between(int least, int most) { return least + static_cast<int>(m_random() % (most - least + 1)); }
    std::string_view pick(const Choices& choices) { return choices[m_random() % choices.size()]; }

    // Exactly so many columns of ASCII.
    void words(int columns) {
        const auto end = m_text.size() + columns;
        while (m_text.size() < end)
            m_text.append(pick(m_words)) += ' ';
        m_text.resize(end);
    }

    // One line in ten or so wraps.
    void log_line() {
        m_text += formatted("{:010} ", m_clock += between(1, 5000));
        m_text += pick(m_levels);
        words(between(15, 112));
        m_text += "\r\n";
    }

    void diff_line() {
        const int kind = between(0, 3);
        m_text += formatted("\033[2m{:5}\033[22m ", ++m_clock % 10000);
        if (kind < 2)
            m_text += kind == 0 ? "\033[48;2;2;40;0m+" : "\033[48;2;61;1;0m-";
        for (int tokens = between(2, 9); tokens > 0; --tokens) {
            m_text += formatted("\033[38;2;{}m", pick(m_colors));
            words(between(2, 12));
        }
        m_text += kind < 2 ? "\033[K\033[0m\r\n" : "\033[0m\r\n";
    }

    void cjk_line() {
        for (int phrases = between(3, 12); phrases > 0; --phrases) {
            const int kind = between(0, 9);
            if (kind < 2)
                m_text += pick(m_emoji);
            else if (kind < 3)
                words(between(3, 10));
            for (int count = between(1, 7); count > 0; --count) {
                const int code = kind < 7 ? between(0x4e00, 0x9fa5) : between(0x3041, 0x3096);
                for (const int byte : {0xe0 | code >> 12, 0x80 | (code >> 6 & 0x3f), 0x80 | (code & 0x3f)})
                    m_text += static_cast<char>(byte);
            }
        }
        m_text += "。\r\n";
    }

    // As an inline agent draws: erase the live rows upwards, perhaps add a finished line, and draw them again.
    void inline_frame() {
        for (; m_live_rows > 0; --m_live_rows)
            m_text += "\033[2K\033[1A";
        m_text += "\033[2K\033[G";
        if (between(0, 3) == 0)
            log_line();
        m_text += formatted("\033[38;5;174m{}\033[39m Working… ({}s)\r\n", pick(m_spinner), ++m_clock % 600);
        m_live_rows = between(5, 12);
        for (int row = 1; row < m_live_rows; ++row) {
            m_text += "\033[2m│\033[22m ";
            words(between(20, 110));
            m_text += "\r\n";
        }
    }

    void full_frame() {
        for (int row = 1; row <= payload_screen.rows; ++row) {
            for (int column = between(1, 8); column < payload_screen.columns - 40; column += between(0, 6)) {
                m_text += formatted("\033[{};{}H\033[38;5;{}m", row, column, between(16, 231));
                const int columns = between(8, 40);
                words(columns);
                column += columns;
            }
            m_text += "\033[0m\033[K";
        }
    }

    const Choices m_words = split("the of request worker cache build src/main.cpp compiled in 42ms connection retry "
                                  "const return value error: path=/v1/items 200 std::vector<int> if (ready) { } "
                                  "session token parser index 0x7f3a passed timeout a to with",
                                  ' ');
    const Choices m_levels = split("INFO  |INFO  |DEBUG |WARN  |ERROR ", '|');
    const Choices m_colors = split("248;248;242 249;38;114 166;226;46 102;217;239 230;219;116 190;132;255 "
                                   "117;113;94 253;151;31",
                                   ' ');
    const Choices m_emoji = split("🎉 🚀 ✅ 😀 🔥 📦 👍🏽 🇯🇵 ⚠\uFE0F 👩\u200D💻", ' ');
    const Choices m_spinner = split("⠋ ⠙ ⠹ ⠸ ⠼ ⠴ ⠦ ⠧", ' ');
    std::mt19937 m_random;
    std::string m_text;
    std::uint64_t m_clock = 0;
    int m_live_rows = 0;
};

} // namespace

std::string_view name_of(Payload kind) {
    constexpr std::array names{"plain log", "24-bit diff", "CJK and emoji", "inline redraws", "full screen"};
    return names[static_cast<std::size_t>(kind)];
}

std::string generate(Payload kind, std::uint32_t seed, std::size_t bytes) {
    return Generator(seed).generate(kind, bytes);
}

std::string log_of(std::uint32_t seed, int lines) {
    const std::string log = generate(Payload::plain_log, seed, std::size_t{2} * lines * payload_screen.columns);
    return log.substr(0, lines_of(log).at(lines).data() - log.data());
}

} // namespace muntin::bench
