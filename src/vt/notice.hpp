#pragma once

#include <cstdint>
#include <string>

namespace muntin::vt {

// Something that a program wants known beyond its screen. The text is valid UTF-8 without controls.
struct Notice {
    enum class Kind : std::uint8_t {
        bell,
        // OSC 9 or OSC 777: the message, after "title: " if it has one.
        notification,
        // OSC 52: the base64 to put on the clipboard.
        clipboard,
        // OSC 7501: all that follows "7501;".
        status_report,
    };

    Kind kind = Kind::bell;
    std::string text;

    bool operator==(const Notice&) const = default;
};

} // namespace muntin::vt
