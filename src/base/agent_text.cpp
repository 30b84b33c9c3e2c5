#include "base/agent_text.hpp"

namespace muntin {

std::string AgentText::printable_block() const {
    std::string block;
    std::string_view rest = m_text;
    for (std::size_t end = 0; (end = rest.find_first_of("\n\t")) != std::string_view::npos; rest.remove_prefix(end + 1))
        block.append(printable(rest.substr(0, end))).push_back(rest[end]);
    return block + printable(rest);
}

} // namespace muntin
