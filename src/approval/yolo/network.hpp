#pragma once

#include "approval/yolo/inspection.hpp"

namespace muntin::approval {

// Of a URL, or of a name with or without a port.
std::string host_of(const std::string& address);
// Whether it is this machine, a file, or one of the project's containers by its usual name.
bool is_local_address(const std::string& address);

// For getting a page, with nothing sent but its address.
void check_fetch(const Call& call, const std::string& address);
// For any text: if it is the address of a database or a queue, that must be local.
void check_service_address(const Call& call, const std::string& text);

} // namespace muntin::approval
