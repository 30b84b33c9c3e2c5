#pragma once

#include "vt/screen/cell.hpp"
#include "vt/style.hpp"

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace muntin::vt {

// Names a link's address in a CellStore. The first is no link.
enum class LinkId : std::uint32_t {};

struct Pen {
    Style style;
    LinkId link{};

    bool operator==(const Pen&) const = default;
};

// What does not fit in a cell: pens, links and clusters. Nothing is counted or freed as cells are overwritten;
// once enough has been added, a Sweep keeps only what is still in use. History does not refer to it.
class CellStore {
public:
    class Sweep;

    CellStore();

    PenId intern(const Pen& pen) {
        std::size_t slot = first_slot(pen);
        for (; m_slots[slot] != vacant; slot = (slot + 1) & (m_slots.size() - 1))
            if (m_pens[m_slots[slot]] == pen)
                return PenId{m_slots[slot]};
        return add(pen, slot);
    }
    const Pen& pen(PenId id) const { return m_pens[static_cast<std::size_t>(id)]; }

    // No link, if the address is empty or those in use take too much room.
    LinkId intern_link(std::string_view address);
    std::string_view link(LinkId id) const { return *m_links[static_cast<std::size_t>(id)]; }

    // A cell for one character of any length; just its first code point, if clusters take too much room.
    Cell make_cell(std::string_view text, Look look);
    std::string_view cluster(Cell cell) const {
        return {m_clusters.data() + (cell.text() >> length_bits), cell.text() % (1 << length_bits)};
    }

    // About how many bytes have been asked for since the last sweep, with those that it kept.
    std::size_t load() const { return m_load; }

private:
    static constexpr std::uint32_t vacant = UINT32_MAX;
    static constexpr int length_bits = 6;

    std::size_t first_slot(const Pen& pen) const {
        // Field by field, as SGR has just stored them: a wider load would have to wait for those stores.
        const Style& style = pen.style;
        const std::uint64_t effects = style.attributes + 257U * static_cast<unsigned>(style.underline);
        const std::uint64_t mixed = style.foreground.bits() * 0x9e3779b97f4a7c15 +
                                    style.background.bits() * 0xc2b2ae3d27d4eb4f +
                                    style.underline_color.bits() * 0xff51afd7ed558ccd + effects * 0xc4ceb9fe1a85ec53 +
                                    static_cast<std::uint64_t>(pen.link) * 0xd6e8feb86659fd93;
        return mixed >> m_hash_shift;
    }
    PenId add(const Pen& pen, std::size_t slot);
    void make_slots(std::size_t count);

    std::vector<Pen> m_pens;
    // An open hash table of places in m_pens, at most half full.
    std::vector<std::uint32_t> m_slots;
    int m_hash_shift = 0;
    std::unordered_map<std::string, LinkId> m_link_ids;
    std::vector<const std::string*> m_links;
    std::size_t m_link_bytes = 0;
    std::string m_clusters;
    std::size_t m_load = 0;
};

// Empties a store, then brings back what the cells and pens given to it refer to, and renumbers them.
class CellStore::Sweep {
public:
    explicit Sweep(CellStore& store);

    void keep(std::span<Cell> cells);
    void keep(Pen& pen);

private:
    CellStore m_old;
    CellStore& m_store;
    std::vector<std::uint32_t> m_new_pens;
};

} // namespace muntin::vt
