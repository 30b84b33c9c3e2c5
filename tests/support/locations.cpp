#include "support/locations.hpp"

namespace muntin::test {

Path test_file(const Path& relative) {
    return Path(SOURCE_FOLDER) / "tests" / relative;
}

Path built_program(const std::string& name) {
    return Path(BUILD_FOLDER) / name;
}

} // namespace muntin::test
