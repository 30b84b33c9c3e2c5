#include "base/stream.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace muntin;

TEST_CASE("bytes arrive whole and in order, whether they were copied or handed over") {
    Pipe pipe = make_pipe();
    std::string received;
    Stream reader(std::move(pipe.read_end), {[&](std::string_view bytes) { received += bytes; }});
    Stream writer(std::move(pipe.write_end), {});
    std::mt19937 random(1);
    std::string sent;
    std::string piece;
    for (int round = 0; round < 200; ++round) {
        piece.append(random() % 150'000, static_cast<char>(round));
        sent += piece;
        if (random() % 2 == 0)
            writer.write(std::exchange(piece, {}));
        else
            writer.write_out(piece);
        REQUIRE(piece.empty());
        if (random() % 3 == 0)
            run_loop_until([&] { return received.size() == sent.size(); });
    }
    run_loop_until([&] { return received.size() >= sent.size(); });
    CHECK(bool(received == sent));
}
