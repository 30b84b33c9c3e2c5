#include "approval/paths.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "base/text.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace muntin::approval {
namespace {

using Change = Repository::Change;

// What one removal takes: all of `root`, or what is under it and has a name that matches.
struct Target {
    Path root;
    std::optional<std::string> wildcard;

    explicit Target(const Path& real) : root(real) {
        if (const auto last = real.filename().native(); last.starts_with(mark::beneath)) {
            root = real.parent_path();
            wildcard = last.substr(1);
        }
    }

    bool takes(const Path& path) const {
        const auto relative = path_within(path, root);
        const auto matches = [&](const Path& part) {
            return fnmatch(wildcard->c_str(), part.c_str(), FNM_CASEFOLD) == 0;
        };
        return relative && (!wildcard || matches(root.filename()) || std::ranges::any_of(*relative, matches));
    }
};

bool is_named(std::string_view kind, const Path& path) {
    return std::ranges::any_of(path, [&](const Path& part) { return pattern(kind).matches(part.native()); });
}

bool is_remade(const Path& path) {
    return is_named("cache", path) || is_named("build product", path);
}

bool can_be_spared(Change::Kind kind, const Path& path) {
    if (is_secret("/" / path))
        return false;
    if (kind == Change::Kind::ignored)
        return is_remade(path) || is_named("product if ignored", path);
    return kind == Change::Kind::untracked && is_named("cache", path);
}

bool holds_checkout(const Path& folder) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (is_there(entry->path() / ".git"))
            return true;
    }
    return false;
}

void check_against_git(const Call& call, const Target& target, Repository& repository) {
    const bool takes_products = target.wildcard && is_remade(*target.wildcard);
    for (const auto& change : repository.changes(target.root)) {
        const auto path = repository.top() / change.path;
        // Git names only the top of an ignored folder, though the target may be deep inside it.
        const bool whole = target.takes(path);
        if (!whole && (takes_products || !is_folder(path)))
            continue;
        const auto taken =
            path_within(target.root, path) ? target.root.lexically_relative(repository.top()) : change.path;
        if (can_be_spared(change.kind, taken))
            continue;
        return call.risk(change.kind == Change::Kind::ignored
                             ? "removes " + shown(taken.native()) + ", which neither git nor a build can bring back"
                             : "loses the uncommitted work in " + shown(change.path.native()));
    }
}

void check_in_workspace(const Call& call, const Target& target, const std::string& name, Depth depth) {
    auto& inspection = call.inspection;
    const auto named = target.root.lexically_relative(inspection.workspace) / target.wildcard.value_or("");
    if ((target.root == inspection.workspace || is_there(target.root / ".git")) && !is_remade(named))
        return call.risk(target.wildcard
                             ? "removes whatever matches " + shown(*target.wildcard) + " in a whole checkout"
                             : "removes a whole checkout");
    if (!is_there(target.root)) {
        // Something else may have put work there by the time that this runs.
        const bool made = inspection.made_folders.contains(target.root) || inspection.written.contains(target.root);
        if (!made && !is_remade(named) &&
            (depth == Depth::recursive || pattern("secret").matches(target.root.native()) ||
             pattern("data file").matches(name)))
            call.unseen("removes " + shown(name) + ", which is not there to look at and is no build product");
        return;
    }
    auto& repository = inspection.repository_at(target.wildcard ? target.root : target.root.parent_path());
    if (inspection.has_new_changes && !is_remade(named))
        call.unseen("removes " + shown(name) + ", which an earlier part may have left work in");
    if (repository.exists())
        check_against_git(call, target, repository);
    else if (!is_named("cache", named))
        call.risk("removes " + shown(name) + ", and there is no repository to bring it back");
}

} // namespace

void check_sweep(const Call& call, const Path& real, bool replaces) {
    const Target target(real);
    if (place_of(call.inspection, real) != Place::workspace)
        return;
    auto& repository = call.inspection.repository_at(target.root);
    if (!target.wildcard || (!repository.exists() && (replaces || target.wildcard == "*")))
        return call.unseen("changes files that cannot be listed");
    for (const auto& change : repository.exists() ? repository.changes(target.root) : std::vector<Change>()) {
        const auto path = repository.top() / change.path;
        if (!target.takes(path) || can_be_spared(change.kind, change.path))
            continue;
        if (is_secret(path))
            return call.risk("may overwrite the secret " + shown(change.path.native()));
        if (change.kind == Change::Kind::ignored)
            return call.risk("may change " + shown(change.path.native()) + ", which git cannot bring back");
        if (replaces)
            return call.risk("loses the uncommitted work in " + shown(change.path.native()));
    }
}

void check_removal(const Call& call, const std::string& name, Depth depth) {
    auto& inspection = call.inspection;
    if (inspection.in_container)
        return call.risk("removes files in a container, where they cannot be looked at");
    const auto real = locate_entry(call, name);
    if (!real || (contains(real->parent_path().native(), mark::beneath) && !is_named("cache", real->filename())))
        return call.unseen("removes files that are not known until it runs");
    const Target target(*real);
    const auto place = place_of(inspection, *real);
    if (inspection.rules_allow(*real) && place != Place::workspace)
        return;
    if (place == Place::elsewhere)
        call.risk("removes " + shown(real->native()) + ", outside the workspace");
    else if (std::ranges::any_of(inspection.moved_to, [&](const Path& moved) {
                 return target.takes(moved) || path_within(target.root, moved);
             }))
        call.risk("removes what it has just moved to " + shown(name));
    else if (place == Place::workspace)
        check_in_workspace(call, target, name, depth);
    else if (holds_checkout(target.root))
        call.risk("removes " + shown(name) + ", which holds another checkout");
}

} // namespace muntin::approval
