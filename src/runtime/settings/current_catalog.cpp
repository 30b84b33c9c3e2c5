#include "runtime/settings/current_catalog.hpp"

#include <utility>

namespace muntin::runtime {

bool CurrentCatalog::refresh() {
    if (const auto now = stamps(); std::exchange(m_stamps, now) == now)
        return false;
    m_replaced.push_back(std::exchange(m_catalog, agents::Catalog::load(m_folder)));
    return true;
}

CurrentCatalog::Stamps CurrentCatalog::stamps() const {
    Stamps stamps;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(m_folder, ignored)) {
        // Reading again starts every watch afresh, so it is not done merely because a change is no longer recent.
        if (entry.path().extension() == ".json")
            stamps[entry.path()] = {FileStamp::of(entry.path()).facts};
    }
    return stamps;
}

} // namespace muntin::runtime
