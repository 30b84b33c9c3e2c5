#pragma once

#include <chrono>
#include <cstdint>

namespace muntin {

// In milliseconds since 1970. Unlike the loop's clock, it goes on while the machine sleeps.
inline std::int64_t wall_time() {
    using namespace std::chrono;
    return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

} // namespace muntin
