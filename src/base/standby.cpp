#include "base/standby.hpp"

namespace muntin {

Standby::Standby(std::string name, std::string_view script, const std::vector<std::string>& arguments, int errors) {
    auto pipe = make_pipe();
    Launch launch{.arguments = {"/bin/sh", "-c", "read -r _; " + std::string(script), std::move(name)},
                  .input = pipe.read_end.number(),
                  .errors = errors};
    launch.arguments.insert(launch.arguments.end(), arguments.begin(), arguments.end());
    m_process.emplace(launch);
    m_lifeline = std::move(pipe.write_end);
}

} // namespace muntin
