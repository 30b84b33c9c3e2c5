// The emulator alone, beside libvterm: parser_bench [SEED]
#include "base/format.hpp"
#include "base/text.hpp"
#include "bench/payloads.hpp"
#include "peers/libvterm.hpp"
#include "vt/terminal.hpp"

#include <algorithm>
#include <cstdio>
#include <ctime>

namespace muntin::bench {
namespace {

constexpr std::size_t payload_bytes = 16 << 20;
constexpr std::size_t chunk_bytes = 4096;

double thread_seconds() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

template <typename Feed>
double megabytes_per_second(std::string_view payload, Feed feed) {
    const double start = thread_seconds();
    for (std::size_t offset = 0; offset < payload.size(); offset += chunk_bytes)
        feed(payload.substr(offset, chunk_bytes));
    return static_cast<double>(payload.size()) / 1e6 / (thread_seconds() - start);
}

double rate_of_muntin(std::string_view payload) {
    vt::Terminal terminal(payload_screen);
    return megabytes_per_second(payload, [&](std::string_view chunk) { terminal.feed(chunk); });
}

double rate_of_libvterm(std::string_view payload) {
    test::Libvterm terminal(payload_screen);
    return megabytes_per_second(payload, [&](std::string_view chunk) { terminal.feed(chunk); });
}

double median_of_three(double (*rate_of)(std::string_view), std::string_view payload) {
    std::array rates{rate_of(payload), rate_of(payload), rate_of(payload)};
    std::sort(rates.begin(), rates.end());
    return rates[1];
}

void compare(std::uint32_t seed) {
    std::puts("| Payload | muntin, MB/s | libvterm, MB/s | Ratio |\n|---|---|---|---|");
    for (const Payload kind : all_payloads) {
        const auto payload = generate(kind, seed, payload_bytes);
        const double ours = median_of_three(rate_of_muntin, payload);
        const double theirs = median_of_three(rate_of_libvterm, payload);
        std::puts(formatted("| {} | {:.0f} | {:.0f} | {:.1f} |", name_of(kind), ours, theirs, ours / theirs).c_str());
    }
}

} // namespace
} // namespace muntin::bench

int main(int argc, char** argv) {
    const auto seed = muntin::parse_number<std::uint32_t>(argc > 1 ? argv[1] : "2");
    if (!seed || argc > 2) {
        std::fputs("usage: parser_bench [SEED], where SEED is a whole number\n", stderr);
        return 2;
    }
    muntin::bench::compare(*seed);
}
