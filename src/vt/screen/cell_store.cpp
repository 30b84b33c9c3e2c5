#include "vt/screen/cell_store.hpp"

#include "vt/unicode/grapheme.hpp"
#include "vt/unicode/utf8.hpp"

#include <utility>

namespace muntin::vt {
namespace {

// Far past what a real screen holds; without them a huge screen could keep gigabytes alive.
constexpr std::size_t most_link_bytes = 4 << 20;
constexpr std::size_t most_cluster_bytes = 32 << 20;

constexpr std::size_t link_overhead = 80;

} // namespace

CellStore::CellStore() {
    static_assert(longest_cluster < 1 << length_bits && most_cluster_bytes < 1U << (32 - length_bits));
    make_slots(64);
    intern({});
    intern_link("");
}

void CellStore::make_slots(std::size_t count) {
    m_slots.assign(count, vacant);
    m_hash_shift = 64 - std::countr_zero(count);
    for (std::uint32_t id = 0; id < m_pens.size(); ++id) {
        std::size_t slot = first_slot(m_pens[id]);
        while (m_slots[slot] != vacant)
            slot = (slot + 1) & (count - 1);
        m_slots[slot] = id;
    }
}

PenId CellStore::add(const Pen& pen, std::size_t slot) {
    const auto id = static_cast<std::uint32_t>(m_pens.size());
    m_slots[slot] = id;
    m_pens.push_back(pen);
    m_load += sizeof(Pen);
    if (m_pens.size() * 2 > m_slots.size())
        make_slots(m_slots.size() * 2);
    return PenId{id};
}

LinkId CellStore::intern_link(std::string_view address) {
    std::string key(address);
    if (const auto found = m_link_ids.find(key); found != m_link_ids.end())
        return found->second;
    const auto bytes = address.size() + link_overhead;
    m_load += bytes;
    if (m_link_bytes + bytes > most_link_bytes)
        return {};
    m_link_bytes += bytes;
    const auto added = m_link_ids.emplace(std::move(key), static_cast<LinkId>(m_links.size())).first;
    m_links.push_back(&added->first);
    return added->second;
}

Cell CellStore::make_cell(std::string_view text, Look look) {
    const auto first = text.substr(0, sequence_length(text.front()));
    if (first.size() < text.size())
        m_load += text.size();
    if (first.size() == text.size() || m_clusters.size() > most_cluster_bytes)
        return {packed_text(first), look & ~look::cluster};
    const auto place = static_cast<std::uint32_t>(m_clusters.size() << length_bits | text.size());
    m_clusters += text;
    return {place, look | look::cluster};
}

CellStore::Sweep::Sweep(CellStore& store)
    : m_old(std::exchange(store, {})), m_store(store), m_new_pens(m_old.m_pens.size(), vacant) {
    // It will most likely fill as it did before, and growing would hash each pen again.
    m_store.m_pens.reserve(m_old.m_pens.size());
    m_store.make_slots(std::bit_ceil(m_old.m_pens.size() * 2));
}

void CellStore::Sweep::keep(std::span<Cell> cells) {
    for (Cell& cell : cells) {
        std::uint32_t& id = m_new_pens[static_cast<std::size_t>(cell.pen())];
        if (id == vacant) {
            Pen pen = m_old.pen(cell.pen());
            keep(pen);
            id = static_cast<std::uint32_t>(m_store.intern(pen));
        }
        cell = cell.with_pen(PenId{id});
        if (cell.is(look::cluster))
            cell = m_store.make_cell(m_old.cluster(cell), cell.look());
    }
}

void CellStore::Sweep::keep(Pen& pen) {
    if (pen.link != LinkId{})
        pen.link = m_store.intern_link(m_old.link(pen.link));
}

} // namespace muntin::vt
