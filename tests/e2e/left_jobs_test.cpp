#include "base/process_table.hpp"
#include "e2e/harness/world.hpp"

using namespace muntin;
using namespace muntin::test;

namespace {

struct LeftJobs : World {
    // The jobs end by themselves once the scratch folder has gone.
    LeftJobs() {
        scratch.write("job", R"(echo $$ >"$1.pid"; while [ -e "$PWD/job" ]; do sleep 0.1; done)");
        scratch.write("daemon", R"(exec python3 -c 'import os; os.setsid(); os.execlp("sh", "sh", "job", "daemon")')");
    }

    void run_to_its_end(const std::string& name, const std::string& script) const {
        run({"new", name, "--", "sh", "-c", "trap '' HUP; " + script});
        REQUIRE(ends(name));
    }

    pid_t job(const std::string& name) const {
        REQUIRE(eventually([&] { return file(name + ".pid").ends_with('\n'); }));
        return std::stoi(file(name + ".pid"));
    }

    Path note_of(const std::string& name) const { return path("muntin/state/hosts") / (status(name).id + ".jobs"); }
};

} // namespace

TEST_CASE_FIXTURE(LeftJobs, "the jobs of a program that ended by itself end with its session, but a daemon does not") {
    run_to_its_end("api", "sh job plain & env -i PATH=\"$PATH\" sh job bare & sh daemon &");
    const auto plain = job("plain");
    const auto bare = job("bare");
    const auto daemon = job("daemon");
    const auto note = note_of("api");
    run({"runtime", "stop"});
    REQUIRE(process_info(plain));
    SUBCASE("by stop") {
        run({"stop", "api"});
        CHECK(status("api").exit_code == 0);
    }
    SUBCASE("by remove") {
        run({"remove", "api"});
        CHECK(eventually([&] { return !std::filesystem::exists(note); }));
    }
    CHECK_FALSE(process_info(plain));
    CHECK_FALSE(process_info(bare));
    CHECK(process_info(daemon));
}

TEST_CASE_FIXTURE(LeftJobs, "stop spares the jobs of another program that has been given the same pid") {
    run_to_its_end("api", "exit");
    run_to_its_end("other", "sh job other &");
    const auto other = job("other");
    std::filesystem::copy_file(note_of("other"), note_of("api"));
    run({"stop", "api"});
    CHECK(process_info(other));
}
