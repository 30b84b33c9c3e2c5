#include "base/scheduling.hpp"

// No standard header may join these, since the kernel's clash with <sched.h>.
#ifdef __linux__
#include <linux/sched.h>
#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace muntin {

void ask_for_prompt_wakeups() {
#ifdef __linux__
    // A task with a shorter time slice is put ahead when it wakes. An echo takes well under this one.
    constexpr unsigned slice_nanoseconds = 300'000;
    sched_attr attributes{};
    if (::syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0 ||
        attributes.sched_policy != SCHED_NORMAL)
        return;
    attributes.sched_runtime = slice_nanoseconds;
    attributes.sched_flags |= SCHED_FLAG_RESET_ON_FORK;
    ::syscall(SYS_sched_setattr, 0, &attributes, 0);
#endif
}

} // namespace muntin
