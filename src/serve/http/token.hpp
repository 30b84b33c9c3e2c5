#pragma once

#include "base/files.hpp"

namespace muntin::serve::http {

// The secret that every request must carry.
class Token {
public:
    // Reads the file, or makes it. Throws if others could have read it.
    explicit Token(const Path& file);

    // For an Authorization header. The time that it takes says nothing of how much matched.
    bool is_in(std::string_view authorization) const;

private:
    std::string m_secret;
};

} // namespace muntin::serve::http
