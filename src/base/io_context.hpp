#pragma once

#include <boost/asio/io_context.hpp>

namespace muntin {

// The loop itself, for the few files that hand it to a Boost library. It is slow to compile: prefer loop.hpp.
boost::asio::io_context& io_context();

} // namespace muntin
