#pragma once

#include "protocol/host_messages.hpp"

// A message is its length (four bytes, low first), its place in its variant, and then its fields in order.
// Numbers are base-128 varints; strings and lists have their length first.
namespace muntin::protocol {

inline constexpr std::size_t length_bytes = 4;
inline constexpr std::size_t largest_message = 256 << 20;

void encode(const ToHost& message, std::string& bytes);
void encode(const FromHost& message, std::string& bytes);

template <typename Message>
std::string wire_bytes(const Message& message) {
    std::string bytes;
    encode(message, bytes);
    return bytes;
}

// The size of the message that `bytes` starts with, length included, as far as they tell. Throws if it is too large.
std::size_t announced_size(std::string_view bytes);
// The same, but nothing if not all of it is there.
std::optional<std::size_t> whole_message_size(std::string_view bytes);

// `bytes` is one whole message. Reuses the storage in `message`. False for a kind from a later version.
// Throws if the message is malformed, or holds rows that are not fit for a terminal.
bool decode(std::string_view bytes, ToHost& message);
bool decode(std::string_view bytes, FromHost& message);

} // namespace muntin::protocol
