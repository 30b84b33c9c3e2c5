#include "protocol/tunnel.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

using namespace muntin;
using namespace muntin::protocol;

namespace {

// Two ends whose bytes cross only when the test says so, in pieces of any size.
struct Joined {
    void cross() {
        while (!outward.empty() || !inward.empty()) {
            for (const auto& [bytes, end] : {std::pair{&outward, &far}, {&inward, &near}}) {
                const auto piece = bytes->substr(0, 1 + random() % 5000);
                bytes->erase(0, piece.size());
                end->receive(piece);
            }
        }
    }

    std::mt19937 random{1};
    std::string outward;
    std::string inward;
    std::string failure;
    Tunnel near{{[this](std::string_view bytes) { outward += bytes; }, [this](const auto& cause) { failure = cause; }},
                100};
    Tunnel far{{[this](std::string_view bytes) { inward += bytes; }, [this](const auto& cause) { failure = cause; },
                [this](const auto& substream) { accepted.push_back(substream); }},
               100};
    std::vector<std::shared_ptr<Substream>> accepted;
};

} // namespace

TEST_CASE_FIXTURE(Joined, "a substream that nobody reads holds back its own bytes and no others, and loses none") {
    const auto bulk = near.open();
    auto small = near.open();
    std::string sent(1 << 20, 0);
    std::ranges::generate(sent, [&] { return static_cast<char>(random()); });
    bulk->write(sent);
    small->write("one\ntwo\nunfinished");
    small.reset();
    cross();
    CHECK(bulk->unsent() == sent.size() - Substream::window);
    CHECK(accepted.at(1)->read_line(10) == "one");
    CHECK(accepted.at(1)->read_line(10) == "two");
    CHECK_FALSE(accepted.at(1)->read_line(10));
    CHECK_FALSE(accepted.at(1)->cut());

    std::string received;
    for (; received.size() < sent.size(); cross())
        received += accepted.at(0)->read().value();
    CHECK(received == sent);
    CHECK(failure.empty());
}

TEST_CASE_FIXTURE(Joined, "a side that sends more than there is room for, or plain text, ends the tunnel") {
    const auto substream = near.open();
    cross();
    SUBCASE("too much") {
        accepted.at(0)->write(std::string(100'000, 'x'));
        near.receive(inward + inward);
    }
    SUBCASE("text") {
        near.receive("You have new mail.\n");
    }
    CHECK(failure.starts_with("something else wrote"));
    CHECK(substream->cut());
    CHECK(near.open()->cut());
}

TEST_CASE("damage to a tunnel's bytes ends it or passes as data, and never does more") {
    std::mt19937 random(7);
    int ended = 0;
    for (int round = 0; round < 2000; ++round) {
        Joined ends;
        ends.near.open()->write("first");
        const auto kept = ends.near.open();
        kept->write("second");
        ends.outward[random() % ends.outward.size()] = static_cast<char>(random());
        ends.cross();
        CHECK(ends.far.ended() == !ends.failure.empty());
        ended += ends.far.ended();
    }
    CHECK(ended > 0);
}
