#include "serve/http/token.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

#include <array>

namespace muntin::serve::http {
namespace {

constexpr std::size_t shortest_secret = 32;

std::string new_secret() {
    std::array<std::uint64_t, 4> bits{};
    if (::getentropy(bits.data(), sizeof bits) != 0)
        throw_errno("cannot make a token");
    return formatted("{:016x}{:016x}{:016x}{:016x}", bits[0], bits[1], bits[2], bits[3]);
}

} // namespace

Token::Token(const Path& file) {
    using std::filesystem::perms;
    // Two servers that start together must not each make their own.
    const auto locked = lock_file(file);
    if ((std::filesystem::status(file).permissions() & (perms::group_all | perms::others_all)) != perms::none)
        throw Error(quoted_path(file) + " is open to other users; delete it, and a new token is made");
    if (std::filesystem::is_empty(file) && !write_all(locked.number(), new_secret() + '\n'))
        throw_errno("cannot write " + quoted_path(file));
    m_secret = trimmed(read_file(file, 4096));
    if (m_secret.size() < shortest_secret)
        throw Error(quoted_path(file) + " holds too short a token; delete it, and a new one is made");
}

bool Token::is_in(std::string_view authorization) const {
    constexpr std::string_view scheme = "Bearer ";
    if (authorization.size() < scheme.size() || ::strncasecmp(authorization.data(), scheme.data(), scheme.size()) != 0)
        return false;
    const auto given = trimmed(authorization.substr(scheme.size()));
    if (given.size() != m_secret.size())
        return false;
    int differences = 0;
    for (std::size_t at = 0; at < given.size(); ++at)
        differences |= given[at] ^ m_secret[at];
    return differences == 0;
}

} // namespace muntin::serve::http
