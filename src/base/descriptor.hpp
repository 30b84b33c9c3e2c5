#pragma once

#include <string_view>
#include <utility>

namespace muntin {

// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor();

    // Takes the result of a system call, and throws "`action`: cause" if it failed.
    static Descriptor checked(int result, std::string_view action);
    static Descriptor copy_of(int number);

    int number() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }

private:
    int m_number = -1;
};

struct Pipe {
    Descriptor read_end;
    Descriptor write_end;
};

Pipe make_pipe();
void set_blocking(int descriptor, bool blocking);

// Blocks until all is written. False, with errno set, if it could not be. Safe in a signal handler.
bool write_all(int descriptor, std::string_view bytes);

} // namespace muntin
