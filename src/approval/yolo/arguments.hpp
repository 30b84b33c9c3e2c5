#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace muntin::approval {

// A command's words once the shell has expanded them.
using Arguments = std::vector<std::string>;

// These bytes stand for what is not known until the command runs. A request that holds one itself is never allowed.
namespace mark {
// Any text.
inline const std::string unknown = "\x01";
// Some letters or digits, such as a date or a commit's hash.
inline const std::string plain = "\x02";
// At the start of a path's last part: anything at any depth whose name matches the wildcard that follows.
inline const std::string beneath = "\x03";
// The number of a process that this command line started.
inline const std::string own_process = "\x04";
// It comes before each element of an array or of "$@".
inline const std::string element = "\x05";
} // namespace mark

bool is_known(std::string_view text);
// Quoted for a reason, with something readable for each mark.
std::string shown(std::string_view text);
Arguments tail(const Arguments& arguments, std::size_t from);
// The value of an array with these elements.
std::string as_list(const Arguments& elements);
// The stretches between blanks and line breaks.
Arguments fields_of(std::string_view text);

// Arguments as most programs read them. Lists of options are separated by spaces, as in "-o --output".
class Options {
public:
    enum class Until { end, first_operand };

    // `valued` lists the options that take a value.
    explicit Options(const Arguments& arguments, std::string_view valued = "", Until until = Until::end);

    // A long option counts when it is cut short, as many programs allow.
    bool has(std::string_view names) const;
    Arguments values(std::string_view names) const;
    // Whether it has no option but these.
    bool has_only(std::string_view names) const;

    const Arguments& operands() const { return m_operands; }
    // Empty if there are too few.
    std::string operand(std::size_t index) const { return index < m_operands.size() ? m_operands[index] : ""; }
    // Where that operand is among the arguments, or their number.
    std::size_t position(std::size_t index) const { return index < m_positions.size() ? m_positions[index] : m_count; }

private:
    // Returns whether the next argument is its value.
    bool read_option(const std::string& word, std::string_view valued);

    std::vector<std::pair<std::string, std::string>> m_options;
    Arguments m_operands;
    std::vector<std::size_t> m_positions;
    std::size_t m_count;
};

} // namespace muntin::approval
