#pragma once

#include "protocol/home.hpp"
#include "protocol/host_messages.hpp"

namespace muntin::protocol {

// What a host leaves on disk: the messages Hello, Ended, Contents without history, and Contents with it.
struct SavedScreen {
    Ended ended;
    Contents contents;

    enum class Part { ending, screen, history };

    void save(const Path& file) const;
    // Decodes as far as `last`. Nothing if the file is missing or damaged.
    static std::optional<SavedScreen> load(const Path& file, Part last);
};

// Drops the history, but not the screen or the ending, of the oldest until the rest take at most `limit` bytes.
void trim_saved_screens(const Home& home, std::uintmax_t limit = 256 << 20);

} // namespace muntin::protocol
