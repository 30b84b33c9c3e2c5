#pragma once

#include "approval/script.hpp"

namespace muntin::approval {

// All that a command line would do, as far as its text tells, with wrappers and inner shells opened.
struct Effects {
    struct Run {
        // Its own, and those of the wrappers round it.
        std::vector<Word> assignments;
        std::vector<Word> words;
        // False for a wrapper, which stands or falls with what it wraps. It can still be denied or asked about.
        bool needs_allowing = true;
        // The simple command that it comes from, as Command::text spells it.
        std::string origin;
    };

    struct Write {
        Word file;
        // False for a program's operand, which is allowed along with the program.
        bool needs_allowing = true;
        std::string origin;
    };

    std::vector<Run> runs;
    std::vector<Write> writes;
    // Where it changes folder to, in order.
    std::vector<Word> folders;
    bool loops = false;
    // As Script::advanced.
    bool advanced = false;
    // If not empty, why there may be more.
    std::string doubt;
};

Effects effects_of(std::string_view command_line, Syntax syntax);

} // namespace muntin::approval
