#include "support/eventually.hpp"

#include "base/task.hpp"

namespace muntin::test {

bool eventually(const std::function<bool()>& holds, Duration limit) {
    for (const auto deadline = after(limit); !holds();) {
        if (Clock::now() > deadline)
            return false;
        Condition().wait(after(std::chrono::milliseconds(5)));
    }
    return true;
}

} // namespace muntin::test
