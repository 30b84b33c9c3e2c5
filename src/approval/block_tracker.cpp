#include "approval/block_tracker.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <utility>

namespace muntin::approval {

void BlockTracker::push(Block::Kind kind) {
    if (m_blocks.size() > most_commands)
        throw Error("it has too many parts");
    m_blocks.push_back({++m_last_id, kind});
}

void BlockTracker::open(Block::Kind kind) {
    const auto outer_depth = m_blocks.size();
    push(kind);
    m_open.push_back({outer_depth, here(), here()});
}

void BlockTracker::close() {
    m_blocks.resize(m_open.back().outer_depth);
    m_open.pop_back();
}

void BlockTracker::next_arm(bool follows) {
    if (!follows)
        m_blocks.resize(m_open.back().outer_depth + 1);
    push(Block::Kind::branch);
    m_open.back().list = m_open.back().pipeline = here();
}

void BlockTracker::on_success() {
    if (std::exchange(m_open.back().alternative, false))
        m_blocks.resize(m_open.back().list.depth);
    push(Block::Kind::on_success);
    m_open.back().pipeline = here();
}

void BlockTracker::on_failure() {
    m_blocks.resize(m_open.back().list.depth);
    push(Block::Kind::branch);
    m_open.back().pipeline = here();
    // A later `&&` is reached without this pipeline too, so it gets a block that ends with it.
    m_open.back().alternative = true;
}

// Shells differ on which parts of a pipeline get a shell of their own, so their changes may or may not last.
void BlockTracker::pipe() {
    enclose(m_open.back().pipeline);
    m_blocks.resize(m_open.back().pipeline.depth);
    m_open.back().pipeline = here();
    push(Block::Kind::branch);
}

void BlockTracker::background() {
    enclose(m_open.back().list);
}

void BlockTracker::end_list() {
    m_blocks.resize(m_open.back().list.depth);
    m_open.back().list = m_open.back().pipeline = here();
    m_open.back().alternative = false;
}

void BlockTracker::enclose(Mark from) {
    const Block block{++m_last_id};
    for (auto at = from.command; at < m_commands.size(); ++at) {
        auto& blocks = m_commands[at].blocks;
        blocks.insert(blocks.begin() + static_cast<std::ptrdiff_t>(std::min(from.depth, blocks.size())), block);
    }
}

} // namespace muntin::approval
