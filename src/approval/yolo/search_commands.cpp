#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "base/text.hpp"

#include <fnmatch.h>

#include <algorithm>

// Programs that look for files. The names that they print stand as mark::beneath under the folders that they search.
namespace muntin::approval {
namespace {

Arguments names_beneath(const Call& call, const Arguments& roots, const Arguments& wildcards) {
    Arguments names;
    for (const auto& root : roots.empty() ? Arguments{"."} : roots) {
        const auto real = locate(call, root);
        if (real && is_there(*real) && !is_folder(*real)) {
            names.push_back(root);
            continue;
        }
        for (const auto& wildcard : wildcards.empty() ? Arguments{"*"} : wildcards)
            names.push_back(Path(root) / (mark::beneath + (contains(wildcard, "/") ? "*" : wildcard)));
    }
    call.inspection.spend(names.size());
    return names;
}

// For a search that goes into .git, unless one of these words of its own keeps it out.
void add_git_files(const Call& call, Arguments& names, const Arguments& exclusions) {
    if (std::ranges::any_of(exclusions, [](const auto& word) { return pattern("wildcard for .git").matches(word); }))
        return;
    for (const Path name : Arguments(names)) {
        const auto wildcard = name.filename().native();
        const auto folder = name.parent_path() / ".git";
        const auto real = wildcard.starts_with(mark::beneath) ? locate(call, folder) : std::nullopt;
        if (!real || !is_there(*real))
            continue;
        for (const auto* file : {"index", "config", "HEAD", "packed-refs", "pack-0.pack", "pack-0.idx"}) {
            if (fnmatch(wildcard.c_str() + 1, file, FNM_CASEFOLD) == 0) {
                names.push_back(is_folder(*real) ? folder / file : folder);
                break;
            }
        }
    }
}

void inspect_grep(Call& call) {
    const bool is_grep = call.program.ends_with("grep");
    const Options options(
        call.arguments,
        std::string("-e --regexp -f --file -A -B -C -m --include --exclude --exclude-dir --max-count") +
            (is_grep ? "" : " -g --glob -t --type -T --type-not -r --replace -M -j --max-depth --sort"));
    if (options.has("--pre --hostname-bin --pager") && !options.has("--pretty"))
        call.unseen("runs a program that cannot be seen");
    const auto roots = tail(options.operands(), !options.has("-e --regexp -f --file --files"));
    const bool recursive = !is_grep || options.has("-r -R --recursive");
    auto wildcards = options.values("--include -g --glob");
    std::erase_if(wildcards, [](const std::string& wildcard) { return wildcard.starts_with('!'); });
    const bool lists = options.has("-l --files-with-matches --files");
    if (!options.has("--files") || options.has("-l")) {
        for (const auto& root : roots.empty() && recursive ? Arguments{"."} : roots)
            check_read(call, root, recursive ? Depth::recursive : Depth::single);
        for (const auto& wildcard : wildcards)
            check_read(call, wildcard);
    }
    if (lists && recursive) {
        auto names = names_beneath(call, roots, wildcards);
        // A glob takes a file in even if it is ignored.
        if (!is_among(call.program, "rg ag") || !wildcards.empty() ||
            options.has("-u --unrestricted -. --hidden --no-ignore-vcs --no-ignore-parent -U")) {
            call.inspection.finds_ignored_files = true;
            auto exclusions = options.values("-g --glob");
            std::erase_if(exclusions, [](const std::string& wildcard) { return !wildcard.starts_with('!'); });
            add_git_files(call, names, is_grep ? options.values("--exclude-dir") : exclusions);
        }
        call.output = join(names, "\n");
    } else if (lists) {
        call.output = join(roots, "\n");
    } else if (roots.empty() && is_grep && !recursive && options.has_only("-v -E -F -i -e -w -x -z")) {
        call.output = call.input;
    }
}

// The wildcards of which each file that find acts on matches one. None if that cannot be told.
Arguments wildcards_of(const Arguments& tests) {
    Arguments wildcards;
    std::optional<std::string> current;
    for (auto at = tests.begin(); at != tests.end(); ++at) {
        const bool negated = at != tests.begin() && is_among(*(at - 1), "! -not");
        if ((*at == "(" && negated) || *at == ",")
            return {};
        if (is_among(*at, "-name -iname") && at + 1 != tests.end() && !negated) {
            current = *++at;
        } else if (*at == "-prune" && at + 1 != tests.end() && is_among(*(at + 1), "-o -or")) {
            current.reset();
            ++at;
        } else if (is_among(*at, "-o -or")) {
            if (!current)
                return {};
            wildcards.push_back(*std::exchange(current, std::nullopt));
        }
    }
    if (!current)
        return {};
    wildcards.push_back(*current);
    return wildcards;
}

void inspect_find(Call& call) {
    const auto& words = call.arguments;
    const auto start = std::ranges::find_if(words, [](const auto& word) { return !is_among(word, "-H -L -P -E"); });
    const auto tests = std::find_if(start, words.end(),
                                    [](const auto& word) { return word.starts_with('-') || is_among(word, "( !"); });
    const auto is_action = [](const std::string& word) { return is_among(word, "-delete -exec -execdir -ok -okdir"); };
    const auto actions = std::find_if(tests, words.end(), is_action);
    // After an action, another alternative may pick any other files.
    const bool goes_on = std::find(actions, words.end(), "-o") != words.end();
    auto names = names_beneath(call, {start, tests}, goes_on ? Arguments() : wildcards_of({tests, actions}));
    const auto has = [&](const char* test) { return std::find(tests, actions, test) != actions; };
    const bool only_empty = has("-empty") && has("d") && !has("-o") && !has("!") && !has("-not") && !goes_on;
    if (!only_empty) {
        call.inspection.finds_ignored_files = true;
        add_git_files(call, names, {tests, actions});
    }
    if (actions == words.end() && !has("-printf") && !has("-ls"))
        call.output = join(names, "\n");
    if (std::ranges::any_of(words, [](const auto& word) { return word.starts_with("-fprint") || word == "-fls"; }))
        call.unseen("writes to a file that cannot be seen");
    if (actions != words.end() && (std::count(words.begin(), start, "-L") > 0 || has("-follow")))
        call.unseen("follows links to files that cannot be seen");
    for (auto at = actions; at != words.end(); at = std::find_if(at, words.end(), is_action)) {
        const bool deletes = *at++ == "-delete";
        const auto end =
            deletes ? at : std::find_if(at, words.end(), [](const auto& word) { return is_among(word, "; +"); });
        for (const auto& name : names) {
            if (deletes && only_empty)
                check_write(call, name);
            else if (deletes)
                check_removal(call, name, Depth::recursive);
            else
                launch((at - 1)->ends_with("dir") ? call.in_folder(mark::unknown) : call,
                       with_name_filled_in({at, end}, name));
        }
        at = end;
    }
}

void inspect_fd(Call& call) {
    const Options options(call.arguments, "-e --extension -t --type -E --exclude -d --max-depth");
    if (options.has("-x -X --exec --exec-batch"))
        return call.unseen("runs a command on files that cannot be seen");
    auto wildcards = options.values("-e --extension");
    for (auto& wildcard : wildcards)
        wildcard.insert(0, "*.");
    auto names = names_beneath(call, tail(options.operands(), 1), wildcards);
    if (options.has("-H --hidden -I --no-ignore-vcs -u --unrestricted")) {
        call.inspection.finds_ignored_files = true;
        add_git_files(call, names, options.values("-E --exclude"));
    }
    call.output = join(names, "\n");
}

void inspect_ls(Call& call) {
    const Options options(call.arguments);
    const auto is_file = [&](const std::string& name) {
        const auto real = locate(call, name);
        return real && (options.has("-d") || !is_folder(*real));
    };
    if (options.has_only("-1 -d -t -r") && !options.operands().empty() &&
        std::ranges::all_of(options.operands(), is_file))
        call.output = join(options.operands(), "\n");
}

} // namespace

Handlers search_handlers() {
    return {{"grep egrep fgrep zgrep ggrep rg ag ack", inspect_grep},
            {"find gfind", inspect_find},
            {"fd fdfind", inspect_fd},
            {"ls", inspect_ls}};
}

} // namespace muntin::approval
