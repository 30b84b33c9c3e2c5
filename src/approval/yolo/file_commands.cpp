#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "base/text.hpp"

#include <algorithm>

// Programs that make, copy, move, pack and remove files.
namespace muntin::approval {
namespace {

void inspect_rm(Call& call) {
    const Options options(call.arguments);
    const bool recursive = call.program == "rimraf" || options.has("-r -R --recursive");
    for (const auto& name : options.operands())
        check_removal(call, name, recursive ? Depth::recursive : Depth::single);
}

void inspect_mkdir(Call& call) {
    const Options options(call.arguments, "-m --mode");
    for (const auto& name : options.operands()) {
        const auto real = locate(call, name);
        if (real && call.program == "mkdir" && is_folder(*real))
            continue;
        check_write(call, name);
        if (real && call.program == "mkdir")
            call.inspection.made_folders.insert(*real);
    }
}

// For a change that leaves a file's text as it is.
void check_touch(const Call& call, const std::string& name) {
    auto& written = call.inspection.written;
    const auto real = locate(call, name);
    const bool was_written = real && written.contains(*real);
    check_write(call, name, was_written ? std::string(written.at(*real)) : "");
    if (real && !was_written)
        written.erase(*real);
}

void inspect_touch(Call& call) {
    const Options options(call.arguments, "-d -t -r");
    for (const auto& name : options.operands())
        check_touch(call, name);
}

void inspect_chmod(Call& call) {
    auto names = call.arguments;
    std::erase_if(names, [](const std::string& word) { return is_among(word, "-R -v -f -c --recursive --"); });
    if (names.empty() || !pattern("ordinary mode").matches(names.front()))
        return call.risk("gives files a mode that may open them to others");
    const bool recursive = Options(call.arguments).has("-R --recursive");
    for (const auto& name : tail(names, 1)) {
        check_touch(call, name);
        if (const auto real = locate(call, name); recursive && real && is_folder(*real)) {
            if (is_there(*real / ".git"))
                call.risk("changes the mode of a whole checkout");
            if (!pattern("mode that keeps folders usable").matches(names.front()))
                call.risk("gives folders a mode that may lock their owner out");
            check_sweep(call, *real / (mark::beneath + '*'), false);
        }
    }
}

void inspect_tee(Call& call) {
    const Options options(call.arguments);
    // Writing out a file's new text is how agents edit.
    const bool edits = is_known(call.input) && contains(call.input, "\n");
    for (const auto& name : options.operands()) {
        if (options.has("-a --append"))
            check_write(call, name);
        else
            (edits ? check_write : check_replace)(call, name, call.input);
    }
    call.output = call.input;
}

void inspect_truncate(Call& call) {
    const Options options(call.arguments, "-s --size -r");
    for (const auto& name : options.operands())
        check_removal(call, name, Depth::single);
}

void check_one_copy(const Call& call, const Options& options, const std::string& source, const std::string& target) {
    auto& inspection = call.inspection;
    const auto real = locate(call, target);
    if (call.program == "ln") {
        // A later part could write through the link.
        check_work_in(options.has("-s --symbolic") ? call.in_folder(Path(target).parent_path()) : call, source);
        check_read(call, source);
        // It could also remove the folder behind the link.
        if (const auto behind = locate(call.in_folder(Path(target).parent_path()), source);
            real && behind && is_folder(*behind))
            inspection.moved_to.insert(*real);
    } else if (call.program != "mv") {
        check_read(call, source, Depth::recursive);
    } else if (real && place_of(inspection, *real) == Place::workspace) {
        check_read(call, source);
        check_touch(call, source);
        if (const auto from = locate(call, source); from && place_of(inspection, *from) == Place::workspace)
            inspection.moved_to.insert(*real);
    } else {
        check_read(call, source);
        check_removal(call, source, Depth::single);
    }
    const auto from = locate(call, source);
    // Copying one folder's files into another may overwrite anything there.
    if (real && is_folder(*real) && (!from || !is_there(*from) || is_folder(*from)) &&
        place_of(inspection, *real) == Place::workspace && !options.has("-n --no-clobber") &&
        !contains(source, mark::beneath))
        check_removal(call, target, Depth::recursive);
    if (!real || !is_there(*real) || !options.has("-n --no-clobber"))
        check_replace(call, target, text_of(call, source).value_or(mark::unknown));
}

void inspect_copy(Call& call) {
    const bool is_rsync = call.program == "rsync";
    const Options options(call.arguments, is_rsync ? "--exclude --include --filter -e --exclude-from"
                                                   : "-t --target-directory -m --mode -S -o -g");
    auto sources = options.operands();
    auto targets = options.values("-t --target-directory");
    const bool named_folder = !is_rsync && !targets.empty();
    if (!named_folder && !sources.empty()) {
        targets = {sources.size() == 1 && call.program == "ln" ? "." : sources.back()};
        sources.resize(std::max<std::size_t>(sources.size() - 1, 1));
    }
    if (is_rsync && (contains(join(options.operands(), " "), ":") || options.has("-e --rsh")))
        return call.risk("copies files to or from another machine");
    if (is_rsync && contains(join(call.arguments, " "), "--del"))
        return call.risk("removes whatever its source lacks");
    for (const auto& target : targets) {
        const auto real = locate(call, target);
        const bool into = named_folder || sources.size() > 1 || target.ends_with('/') ||
                          (real && (is_folder(*real) || call.inspection.made_folders.contains(*real)));
        for (const auto& source : sources) {
            const auto name =
                Path(source.ends_with('/') && !is_rsync ? source.substr(0, source.size() - 1) : source).filename();
            check_one_copy(call, options, source, into ? (Path(target) / name).native() : target);
        }
    }
}

void check_unpacking(const Call& call) {
    check_work_in(call);
    call.inspection.unpacked_download |= call.inspection.downloaded;
}

void inspect_tar(Call& call) {
    auto arguments = call.arguments;
    // In the old style the letters have no dash, and the archive follows them wherever the `f` is.
    if (!arguments.empty() && !arguments.front().starts_with('-')) {
        const bool has_file = std::erase(arguments.front(), 'f') > 0;
        arguments.front() = '-' + arguments.front() + (has_file ? "f" : "");
    }
    const Options options(arguments, "-f --file -C --directory --exclude -T -X --strip-components");
    if (options.has(
            "-P --absolute-names -I --use-compress-program --to-command --checkpoint-action --remove-files -T") ||
        contains(join(options.values("-f --file"), ""), ":"))
        return call.unseen("has an option whose effect cannot be seen");
    const auto folders = options.values("-C --directory");
    const auto inside = call.in_folder(folders.empty() ? "." : folders.back());
    if (options.has("-x --extract")) {
        check_unpacking(inside);
        for (const auto& folder : folders)
            check_work_in(call.in_folder(folder));
    } else if (!options.has("-t --list")) {
        for (const auto& archive : options.values("-f --file"))
            check_replace(call, archive == "-" ? "/dev/stdout" : archive);
        for (const auto& name : options.operands())
            check_read(inside, name, Depth::recursive);
    }
}

void inspect_unzip(Call& call) {
    const Options options(call.arguments, "-d -x -P");
    const auto folders = options.values("-d");
    if (!options.has("-l -t -p -v -Z"))
        check_unpacking(call.in_folder(folders.empty() ? "." : folders.back()));
}

void inspect_zip(Call& call) {
    const Options options(call.arguments, "-x -i");
    check_write(call, options.operand(0));
    for (const auto& name : tail(options.operands(), 1)) {
        check_read(call, name, Depth::recursive);
        if (options.has("-m --move"))
            check_removal(call, name, Depth::recursive);
    }
}

void inspect_compressor(Call& call) {
    const Options options(call.arguments, "-o");
    for (const auto& name : options.operands()) {
        check_read(call, name);
        if (!options.has("-c --stdout -l -t"))
            check_write(call, name);
    }
    for (const auto& name : options.values("-o"))
        check_write(call, name);
}

void inspect_apply_patch(Call& call) {
    const auto patch = call.arguments.empty() ? call.input : call.arguments.front();
    const auto heads = pattern("file in a patch").find_all(patch);
    if (heads.empty())
        call.unseen("applies a patch that cannot be seen");
    for (const auto& head : heads) {
        const std::string name(trimmed(head.substr(head.find(':') + 1)));
        if (head.starts_with("*** Delete"))
            check_removal(call, name, Depth::single);
        else
            check_write(call, name);
    }
}

void inspect_mktemp(Call& call) {
    const Options options(call.arguments, "-p --suffix");
    const auto folders = options.values("-p --tmpdir");
    const bool in_temporary = options.operands().empty() || options.has("-t --tmpdir");
    const Path folder = !folders.empty() && !folders.back().empty() ? Path(folders.back())
                        : in_temporary                              ? call.inspection.temporary_folders.back()
                                                                    : Path();
    call.output = folder / (options.operand(0) + "tmp" + mark::plain);
    check_write(call, call.output, "");
    if (const auto real = locate(call, call.output); real && options.has("-d --directory"))
        call.inspection.made_folders.insert(*real);
}

} // namespace

Handlers file_handlers() {
    return {{"rm grm unlink rimraf", inspect_rm},
            {"mkdir rmdir mkfifo", inspect_mkdir},
            {"touch", inspect_touch},
            {"chmod", inspect_chmod},
            {"tee sponge", inspect_tee},
            {"truncate", inspect_truncate},
            {"cp mv ln install rsync", inspect_copy},
            {"tar gtar bsdtar", inspect_tar},
            {"unzip", inspect_unzip},
            {"zip", inspect_zip},
            {"gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd", inspect_compressor},
            {"apply_patch", inspect_apply_patch},
            {"mktemp", inspect_mktemp}};
}

} // namespace muntin::approval
