#pragma once

#include <optional>
#include <string>
#include <utility>

namespace muntin {

// Gathers bytes that come in pieces into lines.
class LineSplitter {
public:
    struct Line {
        std::string text;
        // Such a line has no text. It is given as soon as it passes the limit, and its rest is skipped.
        bool too_long = false;
    };

    explicit LineSplitter(std::size_t longest_line) : m_longest_line(longest_line) {}

    // Takes the next line off the front of the bytes. If it does not end there, the bytes are kept for the next call.
    std::optional<Line> take(std::string_view& bytes) {
        while (!bytes.empty()) {
            const auto end = bytes.find('\n');
            const bool ends = end != std::string_view::npos;
            if (!m_skipping)
                m_partial += bytes.substr(0, end);
            bytes.remove_prefix(ends ? end + 1 : bytes.size());
            if (m_partial.size() > m_longest_line) {
                m_partial.clear();
                m_skipping = !ends;
                return Line{.too_long = true};
            }
            if (ends && !std::exchange(m_skipping, false))
                return Line{std::exchange(m_partial, {})};
        }
        return std::nullopt;
    }

    std::size_t kept_bytes() const { return m_partial.size(); }

private:
    std::size_t m_longest_line;
    std::string m_partial;
    bool m_skipping = false;
};

} // namespace muntin
