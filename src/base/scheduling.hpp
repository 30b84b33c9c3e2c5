#pragma once

namespace muntin {

// For a process that a person is typing through. It gets no more of the processor than before, but when it wakes it
// need not wait for a compiler's turn to end. Its children do not inherit this. Only Linux 6.12 and later take notice.
void ask_for_prompt_wakeups();

} // namespace muntin
