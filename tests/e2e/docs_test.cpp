#include "e2e/harness/examples.hpp"
#include "e2e/harness/world.hpp"
#include "support/locations.hpp"

using namespace muntin;
using namespace muntin::test;

TEST_CASE("only a shell block's statements that run muntin, or set variables, are taken") {
    const auto examples = examples_in("page.md", R"(```sh
scripts/run   # builds muntin and more
```
```text
muntin shown
```
```sh
apt install muntin
name=api
for turn in 1 2; do
    muntin send "$name" \
        --text hello
done
curl localhost
ls | muntin send api --stdin
```)");
    REQUIRE(examples.size() == 1);
    CHECK(examples[0].place == "page.md:7");
    CHECK(examples[0].script == "name=api\nfor turn in 1 2; do\n    muntin send \"$name\" \\\n        --text hello\n"
                                "done\nls | muntin send api --stdin\n");
}

TEST_CASE("an example that has drifted fails, wherever its command stands") {
    CHECK(contains(fault_of({"here", "muntin list --every && echo listed; true"}), "exit code 2"));
    CHECK(contains(fault_of({"here", "muntin status nobody | cat"}), "exit code 5"));
}

TEST_CASE("the commands in the README and the docs work") {
    std::vector<Path> pages{test_file("../README.md")};
    for (const auto& entry : std::filesystem::directory_iterator(test_file("../docs"))) {
        if (entry.path().extension() == ".md")
            pages.push_back(entry.path());
    }
    int count = 0;
    for (const auto& page : pages) {
        for (const auto& example : examples_in(page.filename(), read_file(page))) {
            CHECK(fault_of(example) == "");
            ++count;
        }
    }
    CHECK(count >= 5);
}
