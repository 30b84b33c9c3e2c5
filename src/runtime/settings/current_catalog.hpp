#pragma once

#include "agents/catalog.hpp"

#include <map>

namespace muntin::runtime {

// The agents' rules, read again when one of the user's files changes, since the runtime may run for weeks.
class CurrentCatalog {
public:
    explicit CurrentCatalog(Path folder) : m_folder(std::move(folder)) {}

    // The same object for good, whatever it holds.
    const agents::Catalog& get() const { return m_catalog; }
    // True if it was read again.
    bool refresh();
    // Counts the times that it was.
    std::size_t generation() const { return m_replaced.size(); }

private:
    using Stamps = std::map<Path, FileStamp>;
    Stamps stamps() const;

    Path m_folder;
    Stamps m_stamps = stamps();
    agents::Catalog m_catalog = agents::Catalog::load(m_folder);
    // A request that is under way may still point into one.
    std::vector<agents::Catalog> m_replaced;
};

} // namespace muntin::runtime
