#include "protocol/remote_link.hpp"

#include "base/format.hpp"
#include "protocol/json_lines.hpp"

namespace muntin::protocol {

std::string link_version() {
    constexpr int tunnel_version = 1;
    return formatted("{}.{}", tunnel_version, runtime_protocol_version);
}

std::optional<RemoteTarget> RemoteTarget::parse(std::string_view text) {
    const auto slash = text.find('/');
    if (slash == std::string_view::npos)
        return std::nullopt;
    return RemoteTarget{std::string(text.substr(0, slash)), std::string(text.substr(slash + 1))};
}

} // namespace muntin::protocol
