#include "approval/script.hpp"

#include "base/text.hpp"

#include <doctest/doctest.h>

#include <random>

namespace muntin::approval {
namespace {

using Commands = std::vector<std::vector<std::string>>;

// Words with an expansion in them show as "?".
Commands commands_in(const Script& script) {
    Commands commands;
    for (const auto& command : script.commands) {
        commands.emplace_back();
        for (const auto& word : command.words)
            commands.back().push_back(word.literal() ? word.text : "?");
    }
    return commands;
}

// Writes random scripts, and keeps the commands that it put in them.
class Author {
public:
    explicit Author(unsigned seed) : m_random(seed) {}

    Commands commands;

    std::size_t below(std::size_t limit) { return m_random() % limit; }
    std::string one_of(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

    std::string list(int depth) {
        std::string text = part(depth);
        for (auto more = below(3); more > 0; --more) {
            text += one_of({";", " && ", "||", " | ", " & ", "\n", " # a; 'b $(c\n", " &&\n"});
            text += part(depth);
        }
        return text;
    }

private:
    std::string part(int depth) {
        switch (depth > 0 ? below(8) : 3) {
        case 0: return "( " + list(depth - 1) + ")";
        case 1: return "{ " + list(depth - 1) + "; }";
        case 2: {
            const auto condition = command(0);
            return "if " + condition + "; then " + list(depth - 1) + "\nfi";
        }
        default: return command(depth);
        }
    }

    std::string command(int depth) {
        std::vector<std::string> words{"program"};
        std::string text = words.front();
        for (auto count = below(4); count > 0; --count) {
            text += one_of({" ", "\t", " \\\n", " 2>&1 "});
            if (depth > 0 && below(4) == 0) {
                const auto opener = one_of({"$( ", "\"'$( ", "<( "});
                text += opener + list(depth - 1) + (opener.starts_with('"') ? ")\"" : ")");
                words.emplace_back("?");
            } else {
                text += quoted_word(words.emplace_back());
            }
        }
        commands.push_back(words);
        return text;
    }

    std::string quoted_word(std::string& value) {
        constexpr std::string_view bytes = "ab \t\n;&|<>()$`'\"\\#*?{},~=!";
        std::string text;
        for (auto count = 1 + below(5); count > 0; --count) {
            const std::string byte(1, bytes[below(bytes.size())]);
            value += byte;
            if (below(3) == 0 && byte != "\n")
                text += "\\" + byte;
            else if (below(2) == 0 && byte != "'")
                text += "'" + byte + "'";
            else
                text += (contains("$`\"\\", byte) ? "\"\\" : "\"") + byte + "\"";
        }
        return text;
    }

    std::mt19937 m_random;
};

TEST_CASE("the splitter finds exactly the commands that a script was made of") {
    for (unsigned seed = 0; seed < 1000; ++seed) {
        Author author(seed);
        const auto text = author.list(2);
        INFO(seed, ": ", text);
        const auto script = split_script(text);
        REQUIRE(script.doubt == "");
        REQUIRE(commands_in(script) == author.commands);
    }
}

TEST_CASE("after any text that is split with certainty, a command on a later line is found") {
    int certain = 0;
    for (unsigned seed = 0; seed < 20'000; ++seed) {
        Author author(seed);
        std::string text;
        for (auto count = 1 + author.below(8); count > 0; --count)
            text +=
                author.one_of({"a", "a",  "a",  " ", " ", "\n", ";",  "&",  "|",  "<", ">", "(", ")",   "$",  "`",
                               "'", "\"", "\\", "#", "{", "}",  "<<", "$(", "${", "2", "-", "=", "if ", "fi", "for "});
        INFO(seed, ": ", text);
        if (!split_script(text).doubt.empty())
            continue;
        ++certain;
        const auto script = split_script(text + "\n\nlast word");
        REQUIRE(script.doubt == "");
        REQUIRE(commands_in(script).back() == std::vector<std::string>{"last", "word"});
    }
    CHECK(certain > 1000);
}

} // namespace
} // namespace muntin::approval
