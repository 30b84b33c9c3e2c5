#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "base/text.hpp"

#include <algorithm>

// Programs that print or filter text. What they print matters where it becomes another command's arguments.
namespace muntin::approval {
namespace {

void check_reads(const Call& call, const Arguments& names) {
    for (const auto& name : names)
        check_read(call, name);
}

void inspect_echo(Call& call) {
    const bool has_option = !call.arguments.empty() && is_among(call.arguments.front(), "-n -e -ne -en -E");
    const auto text = join(tail(call.arguments, has_option), " ");
    call.output = contains(text, "\\") ? mark::unknown : text;
}

void inspect_printf(Call& call) {
    if (call.arguments.empty() || call.arguments.front().starts_with("-v"))
        return call.unseen("sets a variable to text that cannot be seen");
    auto text = call.arguments.front();
    for (auto at = text.find("\\n"); at != std::string::npos; at = text.find("\\n", at))
        text.replace(at, 2, "\n");
    if (text == "%s\n" || (text == "%s" && call.arguments.size() == 2))
        call.output = join(tail(call.arguments, 1), "\n");
    else if (text.find_first_of("%\\") == std::string::npos)
        call.output = text;
}

void inspect_cat(Call& call) {
    const Options options(call.arguments);
    check_reads(call, options.operands());
    if (options.operands().empty())
        call.output = call.input;
    else if (options.operands().size() == 1)
        call.output = text_of(call, options.operand(0)).value_or(mark::unknown);
}

// These print some of their input's lines, unchanged.
void inspect_line_filter(Call& call) {
    const bool is_sort = call.program == "sort";
    const Options options(call.arguments, is_sort                  ? "-o --output -k -t -S -T"
                                          : call.program == "uniq" ? "-f -s -w"
                                                                   : "-n -c");
    check_reads(call, options.operands());
    for (const auto& name : options.values("-o --output"))
        check_replace(call, name);
    if (call.program == "uniq" && options.operands().size() > 1)
        check_replace(call, options.operand(1));
    if (options.has("--compress-program"))
        call.unseen("runs a program that cannot be seen");
    if (options.operands().empty() && !options.has("-c"))
        call.output = call.input;
}

void inspect_sed(Call& call) {
    auto arguments = call.arguments;
    // On macOS `-i` takes a suffix, which is usually empty.
    std::erase(arguments, "");
    const auto in_place =
        std::erase_if(arguments, [](const auto& word) { return pattern("in-place option").matches(word); });
    const Options options(arguments, "-e --expression -f --file -l");
    auto scripts = options.values("-e --expression");
    for (const auto& file : options.values("-f --file"))
        scripts.push_back(text_of(call, file).value_or(mark::unknown));
    const auto files = tail(options.operands(), scripts.empty());
    if (scripts.empty())
        scripts.push_back(options.operand(0));
    for (const auto& script : scripts) {
        if (script == mark::unknown || pattern("sed that writes or runs").occurs_in(script))
            call.unseen("has a script that may write files or run commands");
    }
    for (const auto& file : files) {
        if (in_place > 0 || options.has("-i"))
            check_write(call, file);
        else
            check_read(call, file);
    }
}

void inspect_awk(Call& call) {
    const Options options(call.arguments, "-F -v -f -i");
    const auto files = options.values("-f");
    const auto script = files.empty() ? options.operand(0) : text_of(call, files.back()).value_or(mark::unknown);
    if (script == mark::unknown || pattern("awk that writes or runs").occurs_in(script))
        call.unseen("has a script that may write files or run commands");
    for (const auto& file : tail(options.operands(), files.empty())) {
        if (options.has("-i"))
            check_write(call, file);
        else
            check_read(call, file);
    }
}

void inspect_jq(Call& call) {
    const Options options(call.arguments, "--indent --arg --argjson -o -p");
    auto files = tail(options.operands(), 1 + options.values("--arg --argjson").size());
    if (call.program == "yq" && options.operands().size() == 1)
        check_read(call, options.operand(0).starts_with('.') ? "" : options.operand(0));
    if (pattern("jq that prints the environment").matches(options.operand(0)))
        call.risk("prints the environment, which may hold credentials");
    for (const auto& file : files) {
        if (options.has("-i --inplace"))
            check_write(call, file);
        else if (const auto real = locate(call, file);
                 !file.starts_with('.') || (real && is_there(*real)) || contains(file, "/"))
            check_read(call, file);
    }
}

void inspect_path_text(Call& call) {
    const Options options(call.arguments);
    const Path path = options.operand(0);
    if (call.program == "pwd")
        call.output = call.folder;
    else if (call.program == "dirname" && is_known(path.native()))
        call.output = path.has_parent_path() ? path.parent_path() : ".";
    else if (call.program == "basename" && is_known(path.native()) && path.has_filename())
        call.output = options.operands().size() > 1 || contains(path.native(), mark::beneath)
                          ? mark::plain
                          : path.filename().native();
    else if (is_among(call.program, "realpath readlink"))
        call.output = locate(call, path).value_or(mark::unknown);
}

void inspect_date(Call& call) {
    const Options options(call.arguments, "-d --date -r -v -f -I");
    if (options.has("-s --set") ||
        (!options.operands().empty() && !options.operand(0).starts_with('+') && !options.has("-j")))
        call.risk("sets the machine's clock");
    if (!contains(join(call.arguments, ""), "/"))
        call.output = mark::plain;
}

void inspect_counter(Call& call) {
    call.output = mark::plain;
}

} // namespace

Handlers text_handlers() {
    return {{"echo", inspect_echo},    {"printf", inspect_printf},
            {"cat", inspect_cat},      {"head tail sort uniq tac", inspect_line_filter},
            {"sed gsed", inspect_sed}, {"awk gawk mawk", inspect_awk},
            {"jq yq", inspect_jq},     {"pwd dirname basename realpath readlink", inspect_path_text},
            {"date", inspect_date},    {"nproc seq whoami uname uuidgen getconf id", inspect_counter}};
}

} // namespace muntin::approval
