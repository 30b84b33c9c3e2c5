#include "adapters/iterm2/ticket.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <boost/algorithm/hex.hpp>

#include <sys/stat.h>
#include <unistd.h>

namespace muntin::adapters::iterm2 {
namespace {

constexpr std::string_view file_prefix = "muntin-launch-";

} // namespace

Ticket::Ticket(const PaneRequest& request, const Caller& caller) {
    const auto& muntin = caller.executable.native();
    if (muntin.find_first_of("\\\"") != std::string::npos || contains(muntin, "$$") || valid_utf8(muntin) != muntin)
        throw Error("iTerm2 cannot run " + quoted_text(muntin) + "; move muntin to a UTF-8 path without \\, \" or $$");

    std::vector<std::string> fields{request.folder, printable(request.name),
                                    variable(caller.environment, "PATH").value_or("")};
    fields.insert(fields.end(), request.command.begin(), request.command.end());

    const auto folder = std::filesystem::absolute(variable(caller.environment, "TMPDIR").value_or("/tmp"));
    const auto action = "cannot write in " + quoted_path(folder);
    m_file = folder / formatted("{}XXXXXX", file_prefix);
    const auto file = Descriptor::checked(::mkstemp(m_file.data()), action);
    if (!write_all(file.number(), join(fields, {"\0", 1}))) {
        ::unlink(m_file.c_str());
        throw_errno(action);
    }
    m_command = formatted("\"{}\" launch {}", muntin, boost::algorithm::hex(m_file));
}

Ticket::~Ticket() {
    if (!m_file.empty())
        ::unlink(m_file.c_str());
}

std::optional<Ticket::Contents> Ticket::redeem(std::string_view token) {
    const auto invalid = [&] {
        return Error(ExitCode::bad_usage, quoted_text(token) + " is not a token; only muntin itself runs `launch`");
    };
    Path file;
    if (attempt([&] { file = boost::algorithm::unhex(std::string(token)); }) ||
        !file.filename().native().starts_with(file_prefix))
        throw invalid();
    // Once ours is used, anybody can put a file of that name in a shared folder.
    struct stat status {};
    if (::lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != ::geteuid())
        return std::nullopt;
    const auto text = read_file(file);
    const auto fields = split(text, '\0');
    if (fields.size() < 4)
        throw invalid();
    ::unlink(file.c_str());
    return Contents{fields[0], std::string(fields[1]), std::string(fields[2]), {fields.begin() + 3, fields.end()}};
}

} // namespace muntin::adapters::iterm2
