#include "base/format.hpp"
#include "fuzz/targets/target.hpp"

#include <cstdint>
#include <span>

// libFuzzer's way in: `fuzzer --TARGET CORPUS [-OPTION]...`. It ignores words that start with two dashes.
namespace {

const muntin::fuzz::Target* chosen = nullptr;

} // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it so.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    using namespace muntin;
    const std::span words(*arguments, *count);
    for (const auto& target : fuzz::targets()) {
        if (words.size() > 2 && words[1] == formatted("--{}", target.name))
            chosen = &target;
    }
    fuzz::require(chosen, "the first argument names a target, and the second a corpus or an input");
    if (const Path corpus = words[2]; is_directory(corpus)) {
        int number = 0;
        for (const auto& seed : chosen->seeds())
            write_file(corpus / formatted("seed-{}", ++number), seed);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    chosen->run({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
