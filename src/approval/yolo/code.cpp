#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/network.hpp"
#include "approval/yolo/project.hpp"
#include "base/text.hpp"

#include <algorithm>

// Code in any language but the shell's. It is not parsed, only searched for the usual ways of doing harm.
namespace muntin::approval {
namespace {

// The strings that could name a file or an address. Perl puts the mode before the name.
Arguments strings_in(const std::string& code) {
    Arguments strings;
    for (const auto& quoted : pattern("short string").find_all(code)) {
        const auto start = quoted.find_first_not_of('>', 1);
        if (quoted.size() > start + 2 && quoted.size() < 256 && !contains(quoted, " "))
            strings.push_back(quoted.substr(start, quoted.size() - start - 1));
    }
    return strings;
}

// Those of the names that the code may overwrite without having read them.
Arguments files_replaced(const std::string& code, const Arguments& names) {
    if (pattern("code that reads too late").occurs_in(code) ||
        (pattern("code that overwrites").occurs_in(code) && !pattern("code that reads").occurs_in(code)))
        return names;
    Arguments replaced;
    for (const auto* kind : {"file that code overwrites", "code that copies"}) {
        for (const auto& call : pattern(kind).find_all(code)) {
            // A name that stands anywhere else may be read there.
            if (const auto named = strings_in(call); !named.empty() && std::ranges::count(names, named.back()) == 1)
                replaced.push_back(named.back());
        }
    }
    return replaced;
}

void check_string_in_code(const Call& call, const std::string& text, bool writes) {
    const auto name = text.starts_with("~/") ? (call.inspection.home / text.substr(2)).native() : text;
    if (contains(text, "://"))
        return check_service_address(call, text);
    const auto real = locate(call, name);
    const bool far = looks_like_far_path(name) && name != "/";
    if (!real || (!far && !is_there(*real) && !text.starts_with('.')))
        return;
    check_read(call, name);
    if (writes && !is_folder(*real) && (far || is_there(*real) || contains(text, "/")))
        check_write(call, name);
    else if (writes && far)
        check_work_in(call, name);
}

} // namespace

void check_code(const Call& call, const std::string& code, const Arguments& arguments) {
    if (code.size() < 3 && !is_known(code))
        return call.unseen("runs code that is not known until it runs");
    call.inspection.spend(code.size() >> 8);
    const auto whole = valid_utf8(code);
    // Text in triple quotes is data, such as the new contents of a file.
    const auto without_data = pattern("long string").replace_all(whole, "''");
    const auto bare = pattern("joint of a path").replace_all(without_data, "/");
    if (const auto found = pattern("code that reaches out").find_all(bare); !found.empty())
        return call.risk("has code that uses " + shown(trimmed(found.front())) + ", whose effect cannot be seen");
    if (pattern("code that runs SQL").occurs_in(bare) && pattern("SQL that destroys").occurs_in(code))
        return call.risk("has code that deletes from a database");
    const auto addresses = pattern("web address").find_all(bare);
    if (pattern("code that sends").occurs_in(bare) &&
        (addresses.empty() || !std::ranges::all_of(addresses, is_local_address)))
        return call.risk("has code that sends something to another machine");
    const bool writes = pattern("code that writes").occurs_in(bare);
    if (writes && pattern("code that leaves the folder").occurs_in(bare))
        return call.risk("has code that may write outside the workspace");
    if (writes && pattern("code that walks everything").occurs_in(bare) &&
        !pattern("code that picks by ending").occurs_in(bare))
        return call.risk("has code that may rewrite any file, also a secret or one of git's");
    if (writes)
        check_work_in(call);
    auto names = strings_in(bare);
    std::ranges::copy_if(arguments, std::back_inserter(names),
                         [&](const auto& name) { return writes && is_known(name); });
    // Writing out a file's new text is how agents edit.
    if (writes && without_data == whole) {
        for (const auto& name : files_replaced(bare, names)) {
            if (const auto real = locate(call, name); real && is_there(*real) && !is_folder(*real))
                check_replace(call, name);
        }
    }
    for (const auto& name : names)
        check_string_in_code(call, name, writes);
}

} // namespace muntin::approval
