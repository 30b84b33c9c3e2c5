#pragma once

#include "approval/script.hpp"

namespace muntin::approval {

// Follows the blocks of a script as it is read. A command has surely run before a later one if its blocks are the
// first of the later one's.
class BlockTracker {
public:
    explicit BlockTracker(std::vector<Command>& commands) : m_commands(commands) {}

    const Blocks& current() const { return m_blocks; }

    void open(Block::Kind kind);
    void close();
    // For `then`, which follows its condition, and for `elif` and `else`, which do not follow the arm before them.
    void next_arm(bool follows);

    // These are called at `&&`, `||`, `|` and `&`, and wherever a list of pipelines ends.
    void on_success();
    void on_failure();
    void pipe();
    void background();
    void end_list();

private:
    struct Mark {
        std::size_t depth = 0;
        std::size_t command = 0;
    };
    struct Compound {
        std::size_t outer_depth = 0;
        Mark list;
        Mark pipeline;
        // The pipeline comes after `||`.
        bool alternative = false;
    };

    Mark here() const { return {m_blocks.size(), m_commands.size()}; }
    void push(Block::Kind kind);
    void enclose(Mark from);

    std::vector<Command>& m_commands;
    Blocks m_blocks;
    std::vector<Compound> m_open;
    int m_last_id = 0;
};

} // namespace muntin::approval
