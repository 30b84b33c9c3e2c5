#include "terminal_probe.hpp"

#include "base/text.hpp"
#include "vt/parser/scan.hpp"
#include "vt/screen/ascii_cells.hpp"

#include <random>

using namespace muntin;
using namespace muntin::test;
using namespace muntin::vt;

namespace {

class RandomOutput {
public:
    explicit RandomOutput(unsigned seed) : m_random(seed) {}

    int below(int limit) { return static_cast<int>(m_random() % limit); }
    Size size() { return {1 + below(below(4) ? 24 : 3), 1 + below(8)}; }

    std::string pieces(int count) {
        std::string output;
        while (count-- > 0)
            output += piece();
        return output;
    }

private:
    std::string one_of(std::string_view choices) {
        const auto parts = split(choices, '|');
        return std::string(parts[below(static_cast<int>(parts.size()))]);
    }

    std::string sequence() {
        std::string text = "\033[";
        for (int count = below(3) ? below(3) : below(9); count > 0; --count)
            text += std::to_string(below(20) ? below(9) : below(300)) + (count > 1 ? one_of(";|;|;|;|:") : "");
        return text +
               one_of("@|A|B|C|D|E|G|H|H|I|J|K|L|M|P|S|T|X|Z|b|d|g|h|l|m|m|n|r|s|u| @| A|'}|'~|\"q|$v|$z|${|$r|$t");
    }

    std::string piece() {
        switch (below(10)) {
        case 0: return one_of("a|bc | |a run of text that is longer than two vectors");
        case 1:
        case 2:
            return one_of("é|漢|字漢字漢字 "
                          "한글|─│|👩|💻|🏽|🇯|➡|⌚|\u200D|\uFE0F|\uFE0E|\u0301|\u1112|\u1161");
        case 3: return one_of("\r|\n|\r\n|\b|\t|\016|\017|\a");
        case 4: return "\033" + one_of("6|7|8|9|D|E|H|M|N|V|W|(0|(B|]8;;a\a|]8;;b\033\\|]8;;\a|]2;t|P$qm\033\\|[44m");
        case 5: return "\033[?" + one_of("6|7|7|45|47|69|69|1047|1048|1049|2026") + one_of("h|l");
        case 6: return below(30) ? std::string(1, static_cast<char>(below(256))) : one_of("\033c|\033[!p|\033#8");
        default: return sequence();
        }
    }

    std::mt19937 m_random;
};

bool well_formed(const Line& line, int columns) {
    std::size_t bytes = 0;
    for (const Run& run : line.runs) {
        if (run.count == 0 || run.bytes < run.count || run.link > line.links.size())
            return false;
        bytes += run.bytes;
    }
    return bytes == line.text.size() && columns_of(line) <= columns && valid_utf8(line.text) == line.text &&
           scan_text_plainly(line.text).length == bytes;
}

} // namespace

TEST_CASE("the vector scan finds what the plain one does") {
    for (int byte = 0; byte < 256; ++byte) {
        for (std::size_t place = 0; place < 36; ++place) {
            std::string text = std::string(36, 'a') + "\n\xc3\xa9" + std::string(16, 'b');
            text[place] = static_cast<char>(byte);
            REQUIRE(scan_text(text) == scan_text_plainly(text));
        }
    }
}

TEST_CASE("ASCII goes into cells and comes back in blocks as it would a byte at a time") {
    const std::string text = " !~0123456789 abcdefghijklmnopqrstuvwxyz";
    constexpr Look look = look::of(PenId{5});
    for (int count = 0; count < std::ssize(text); ++count) {
        for (const Cell next : {Cell('a', 0), Cell(packed_text("é"), look), Cell('a', look)}) {
            std::vector<Cell> cells(text.size() + cell_block, next);
            auto expected = cells;
            for (int index = 0; index < count; ++index)
                expected[index] = Cell(text[index], look);
            store_ascii(text.data(), count, look, cells.data());
            REQUIRE(cells == expected);

            const int limit = next == Cell('a', look) ? count : static_cast<int>(text.size());
            std::string loaded(cells.size(), '?');
            loaded.resize(load_ascii(cells.data(), limit, look, loaded.data()));
            REQUIRE(loaded == text.substr(0, count));
        }
    }
}

TEST_CASE("output has the same effect wherever it is split") {
    for (unsigned seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        RandomOutput random(seed);
        const Size size = random.size();
        const std::string output = random.pieces(80);
        // A byte at a time takes none of the fast paths.
        Terminal plain(size);
        for (const char byte : output)
            plain.feed({&byte, 1});
        const auto expected = std::tuple(plain.image(), plain.history(), plain.take_replies(), plain.take_notices());
        for (std::size_t split = 0; split < output.size(); ++split) {
            auto terminal = terminal_after(size, output.substr(0, split));
            terminal.feed(output.substr(split));
            REQUIRE(std::tuple(terminal.image(), terminal.history(), terminal.take_replies(),
                               terminal.take_notices()) == expected);
        }
    }
}

TEST_CASE("history is the same whenever it is compressed") {
    for (unsigned seed = 0; seed < 8; ++seed) {
        CAPTURE(seed);
        RandomOutput random(seed);
        const TerminalOptions options{.history_lines = 50U << seed};
        Terminal plain({24, 8}, options);
        Terminal compressed({24, 8}, options);
        int compressions = 0;
        for (int round = 0; round < 40; ++round) {
            // Tall screens take whole blocks back from history, and the longest links make blocks of their own size.
            const Size size{1 + random.below(40), 1 + random.below(random.below(4) ? 8 : 900)};
            std::string output = random.pieces(20) + "\030\033[!p\033[?1049l\033[999H";
            for (int line = random.below(400); line > 0; --line)
                output += std::string(random.below(60), static_cast<char>('a' + random.below(26))) + "é漢\r\n";
            for (int link = random.below(8) ? 0 : 12; link > 0; --link)
                output += "\033]8;;" + std::string(4000, static_cast<char>('a' + link)) + "\ax\033]8;;\a";
            for (Terminal* terminal : {&plain, &compressed})
                terminal->feed(output);
            compressions += compressed.history_is_compressible();
            compressed.compress_history(random.below(2) ? 1 : SIZE_MAX);
            for (Terminal* terminal : {&plain, &compressed})
                terminal->resize(size);
            REQUIRE(history_and_screen(compressed) == history_and_screen(plain));
        }
        CHECK(compressions > 0);
        compressed.compress_history();
        CHECK(!compressed.history_is_compressible());
    }
}

TEST_CASE("random output and resizes leave whole rows, and damage covers every change") {
    for (unsigned seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        RandomOutput random(seed);
        Terminal terminal(random.size(), {.history_lines = 20});
        std::vector<Line> seen;
        for (int round = 0; round < 100; ++round) {
            if (random.below(10) == 0)
                terminal.resize(random.size());
            terminal.feed(random.pieces(random.below(12)));
            const auto image = terminal.image();
            const auto damage = terminal.take_damage();
            seen.resize(image.size.rows);
            for (int row = 0; row < image.size.rows; ++row) {
                if (damage[row])
                    terminal.read_row(row, seen[row]);
                REQUIRE(well_formed(image.rows[row], image.size.columns));
            }
            REQUIRE(seen == image.rows);
            REQUIRE(Rect{{}, image.size}.contains(image.cursor.position));
            for (const Line& row : terminal.history({}, 3))
                REQUIRE(well_formed(row, std::max(image.size.columns, 2)));
        }
    }
}
