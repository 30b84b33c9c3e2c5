#include "agents/real_agent.hpp"

using namespace muntin;
using namespace muntin::test;

TEST_CASE("claude on a remote is prompted, answered, read, forked and resumed from here") {
    const RealAgent box("claude");
    box.start_agent();
    // sshd cannot run in the user namespace that takes the network away; tests/e2e has a real one.
    Words login{"env", "-i"};
    std::ranges::move(entries_of(box.environment), std::back_inserter(login));
    const World here;
    here.scratch.write("bin/ssh", "#!/bin/sh\nfor last; do :; done\nexec " + shell_line(login) + " sh -c \"$last\"\n");
    here.configure(R"({"remotes": {"box": {"ssh": "box"}}})");

    here.expect_error({"send", "box/api", "--text", "mock:bash", "--wait"}, ExitCode::needs_operator, "is waiting");
    const auto command = here.status("box/api").dialog.value().subject.unescaped();
    here.run({"approve", "box/api"});
    here.run({"wait", "box/api"});
    CHECK(here.run({"last-message", "box/api", "--out", "-"}) == box.run({"last-message", "api", "--out", "-"}));
    CHECK(contains(here.run({"transcript", "box/api"}), command));

    CHECK(here.run({"fork", "box/api", "copy"}) == "box/copy\n");
    CHECK(here.shows("box/copy", "mock:bash"));
    here.run({"stop", "box/api"});
    here.run({"resume", "box/api"});
    CHECK(here.shows("box/api", "mock:bash"));
}
