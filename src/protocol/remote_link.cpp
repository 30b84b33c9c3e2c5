#include "protocol/remote_link.hpp"

#include "base/format.hpp"
#include "protocol/json_lines.hpp"
#include "protocol/operations.hpp"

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

std::vector<Operation> remote_operations() {
    using Type = Parameter::Type;
    constexpr Parameter target = target_parameter;
    return {
        // How each link stands. With `check`, after trying again those that are down.
        {.name = "remotes", .parameters = {{"check", Type::flag}}},
        // What a client does for itself on its own machine. On a remote, the relay is that client.
        {.name = "remote-new", .access = Access::drive, .parameters = {target, {"wish", Type::data}}},
        {.name = "remote-resume", .access = Access::drive, .parameters = {target}},
        {.name = "remote-fork", .access = Access::drive, .parameters = {target, {"name", Type::text}}},
        {.name = "remote-documents", .parameters = {target}},
    };
}

} // namespace muntin::protocol
