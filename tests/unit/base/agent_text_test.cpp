#include "base/agent_text.hpp"

#include <doctest/doctest.h>

namespace muntin {

TEST_CASE("an agent's text cannot drive a terminal, as a line or as a block") {
    const AgentText text("ls\n\trm\x1b[2J\r\u202e\xff");
    CHECK(text.printable_line() == "ls\\n\\trm\\x1b[2J\\x0d\\u202e\uFFFD");
    CHECK(text.printable_block() == "ls\n\trm\\x1b[2J\\x0d\\u202e\uFFFD");
}

} // namespace muntin
