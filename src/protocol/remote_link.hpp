#pragma once

#include <optional>
#include <string>
#include <string_view>

// What a runtime and the relay that it has started on another machine say to each other. The relay prints its
// greeting on a line, and from then on both carry a Tunnel. The runtime opens each substream with a line of JSON:
//   a request, as to a runtime but with no id  answered by any {"event": …}, then {"result": …} or {"error": …};
//                                              closing the substream is the caller's going
//   {"host": ID}                               the substream is then a connection to that host
//   {"screen": ID}                             answered by what that host left on disk
namespace muntin::protocol {

inline constexpr std::string_view relay_command = "serve-link";
inline constexpr std::string_view relay_greeting = "muntin-link ";
// Follows the greeting. Both machines must have the same.
std::string link_version();

// Of any one request, reply or frame.
inline constexpr std::size_t largest_link_message = 64 << 20;

// As in "box/api".
struct RemoteTarget {
    std::string remote;
    std::string target;

    // Nothing for a text without a slash.
    static std::optional<RemoteTarget> parse(std::string_view text);
};

} // namespace muntin::protocol
