// Before 1.86, Boost.Process has no library to link, and is compiled here instead.
#include <boost/version.hpp>
#if BOOST_VERSION < 108600
#include <boost/process/v2/src.hpp>
#endif
