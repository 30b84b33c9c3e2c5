#include "base/command.hpp"

#include "base/error.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

using namespace muntin;

TEST_CASE("a command's output, errors and exit code are kept apart") {
    const auto result = run_command({{"sh", "-c", "echo $0; echo err >&2; exit 9"}});
    CHECK(result.output == "sh\n");
    CHECK(result.errors == "err\n");
    CHECK(result.exit_code == 9);
    CHECK(run_command({{"sh", "-c", "kill -9 $$"}}).exit_code == 137);
}

TEST_CASE("input larger than a pipe passes through whole") {
    const std::string input(3 << 20, 'x');
    CHECK(run_command({.arguments = {"cat"}, .input = input}).output.size() == input.size());
}

TEST_CASE("a command that does not finish is given up at its deadline") {
    const auto failure = attempt([] {
        run_command({.arguments = {"sleep", "60"}, .timeout = std::chrono::milliseconds(20)});
    });
    REQUIRE(failure);
    CHECK(failure->code() == ExitCode::timed_out);
}

TEST_CASE("a program that cannot start is an error that names it") {
    const test::Scratch scratch;
    CHECK_THROWS_WITH(run_command({{"no-such-program"}}), "cannot run 'no-such-program': no such program");
    const auto script = scratch.write("script", "#!/no/such/interpreter\n");
    CHECK_THROWS_WITH(run_command({{script}}), doctest::Contains("No such file"));
}

TEST_CASE("a child inherits no stray descriptor and no ignored signal") {
    const auto stray = make_pipe();
    const auto probe = "test -e /dev/fd/" + std::to_string(stray.write_end.number());
    CHECK(run_command({{"sh", "-c", probe}}).exit_code == 1);
    CHECK(run_command({{"sh", "-c", "kill -PIPE $$"}}).exit_code == 141);
}
