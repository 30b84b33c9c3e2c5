#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace muntin {

enum class ExitCode {
    done = 0,
    failed = 1,
    bad_usage = 2,
    refused = 3,
    timed_out = 4,
    no_such_target = 5,
    needs_operator = 6,
};

// A failure that the user reads: one line with the cause and, where there is one, the next step.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message) : Error(ExitCode::failed, message) {}
    Error(ExitCode code, const std::string& message) : std::runtime_error(message), m_code(code) {}

    ExitCode code() const { return m_code; }

private:
    ExitCode m_code;
};

// Throws "`action`: <what errno says>".
[[noreturn]] void throw_errno(std::string_view action);

// Runs `action` and returns its failure. A task may not wait inside a catch block, so this is how it cleans up.
template <typename Action>
std::optional<Error> attempt(Action&& action) {
    try {
        action();
        return std::nullopt;
    } catch (const Error& error) {
        return error;
    } catch (const std::exception& error) {
        return Error(error.what());
    }
}

} // namespace muntin
