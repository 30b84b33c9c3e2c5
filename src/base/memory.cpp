#include "base/memory.hpp"

#include <cstdlib>

#if defined(__GLIBC__)
#include <malloc.h>
#elif defined(__APPLE__)
#include <malloc/malloc.h>
#endif

namespace muntin {

void return_free_memory() {
#if defined(__GLIBC__)
    ::malloc_trim(0);
#elif defined(__APPLE__)
    ::malloc_zone_pressure_relief(nullptr, 0);
#endif
}

} // namespace muntin
