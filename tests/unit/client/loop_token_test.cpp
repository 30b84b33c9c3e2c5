#include "client/loop_token.hpp"

#include <doctest/doctest.h>

#include <random>
#include <string>
#include <vector>

using namespace muntin::client;

TEST_CASE("a reply's last word is its verdict, however it is emphasised") {
    for (const std::string reply :
         {"ALL_DONE", "Checked.\n\nALL_DONE\n\n", "Checked.\r\nALL_DONE\r\n", "**ALL_DONE**",
          "All tests pass. ALL_DONE.", "Status: ALL_DONE", "I did not PANIC.\nALL_DONE", "```sh\nmake\n```\nALL_DONE",
          "## ALL_DONE", "It works. **Final answer:** ALL_DONE", "✅ ALL_DONE"}) {
        CAPTURE(reply);
        CHECK(loop_token_of(reply) == LoopToken::all_done);
    }
    CHECK(loop_token_of("Not ALL_DONE yet.\nOKIE_DOKIE") == LoopToken::go_on);
    CHECK(loop_token_of("The disk is full. PANIC!") == LoopToken::panic);
}

TEST_CASE("a token that is quoted, spoken of or not last is no verdict") {
    for (const std::string reply : {"",
                                    "\n",
                                    "Done.",
                                    "ALL_DONE\nBut one more thing.",
                                    "\"ALL_DONE\"",
                                    "'ALL_DONE'",
                                    "`ALL_DONE`",
                                    "“ALL_DONE”",
                                    "You wrote:\n> ALL_DONE",
                                    "```\nALL_DONE\n```",
                                    "```\nALL_DONE",
                                    "The log:\n\n    ALL_DONE",
                                    "NOT_ALL_DONE",
                                    "It is not ALL_DONE",
                                    "So this isn't ALL_DONE.",
                                    "It is **not** ALL_DONE",
                                    "I cannot report ALL_DONE",
                                    "Not quite ALL_DONE",
                                    "When it passes I will say: ALL_DONE.",
                                    "Is it ALL_DONE?",
                                    "all_done",
                                    "xALL_DONE",
                                    "One of PANIC, OKIE_DOKIE, ALL_DONE",
                                    "It printed \"fine ALL_DONE"}) {
        CAPTURE(reply);
        CHECK(!loop_token_of(reply));
    }
    CHECK(!loop_token_of(keep_going_prompt));
}

TEST_CASE("whatever comes first, a token on a last line of its own counts and a quoted one does not") {
    const std::vector<std::string> pieces{"ALL_DONE", "PANIC", "\"", "'", "> ",   "\n",
                                          " ",        "not",   "*",  "“", "\xff", "."};
    std::mt19937 random(6);
    for (int round = 0; round < 2000; ++round) {
        std::string text;
        for (auto count = random() % 12; count > 0; --count)
            text += pieces[random() % pieces.size()];
        CAPTURE(text);
        REQUIRE(loop_token_of(text + "\nOKIE_DOKIE") == LoopToken::go_on);
        REQUIRE(!loop_token_of(text + "\n> OKIE_DOKIE"));
        REQUIRE(!loop_token_of(text + " `OKIE_DOKIE`"));
    }
}
