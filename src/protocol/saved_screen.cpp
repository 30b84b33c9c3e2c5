#include "protocol/saved_screen.hpp"

#include "base/error.hpp"
#include "protocol/wire.hpp"

namespace muntin::protocol {
namespace {

template <typename Expected>
Expected take(std::string_view& bytes) {
    const auto size = whole_message_size(bytes).value();
    FromHost message;
    decode(bytes.substr(0, size), message);
    bytes.remove_prefix(size);
    return std::get<Expected>(std::move(message));
}

} // namespace

void SavedScreen::save(const Path& file) const {
    std::string bytes;
    encode(FromHost(Hello()), bytes);
    encode(ended, bytes);
    encode(Contents{contents.screen}, bytes);
    encode(contents, bytes);
    replace_file(file, bytes);
}

std::optional<SavedScreen> SavedScreen::load(const Path& file, Part last) {
    SavedScreen saved;
    const auto failure = attempt([&] {
        const auto whole = read_file(file);
        std::string_view bytes = whole;
        take<Hello>(bytes);
        saved.ended = take<Ended>(bytes);
        if (last >= Part::screen)
            saved.contents = take<Contents>(bytes);
        if (last >= Part::history)
            saved.contents = take<Contents>(bytes);
    });
    return failure ? std::nullopt : std::optional(std::move(saved));
}

} // namespace muntin::protocol
