#pragma once

#include "base/files.hpp"

namespace muntin::test {

// A file or folder under tests/.
Path test_file(const Path& relative);
// A program that this build made.
Path built_program(const std::string& name);

} // namespace muntin::test
