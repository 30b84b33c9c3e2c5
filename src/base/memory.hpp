#pragma once

namespace muntin {

// Gives the system back the pages that the allocator holds free, which it would otherwise keep for good.
void return_free_memory();

} // namespace muntin
