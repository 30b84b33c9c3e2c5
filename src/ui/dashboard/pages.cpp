#include "ui/dashboard/pages.hpp"

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/scope_exit.hpp"
#include "vt/line_text.hpp"

#include <glob.h>

#include <algorithm>

namespace muntin::ui {
namespace {

constexpr std::size_t largest_document = 1 << 20;
constexpr std::size_t most_documents = 100;

std::string home_folder() {
    return variable(own_environment(), "HOME").value_or("/");
}

void add_entry(Page& page, const protocol::Fields& entry) {
    const auto kind = entry.required_text("kind");
    const auto text = entry.text("text").value_or("");
    if (kind != "tool_result" && !page.empty())
        page.emplace_back();
    if (kind == "prompt")
        add_lines(page, "❯ " + text, {.role = Role::keys, .bold = true});
    else if (kind == "tool_call")
        add_lines(page, formatted("● {}  {}", entry.text("tool").value_or("tool"), text), {.role = Role::busy});
    else if (kind == "tool_result")
        add_lines(page, text.empty() ? "(no output)" : text, {.dim = true}, "  │ ");
    else if (kind == "error")
        add_lines(page, "✕ " + text, {.role = Role::failed});
    else
        add_lines(page, text);
}

Look look_in_diff(std::string_view line) {
    if (line.starts_with("diff ") || line.starts_with("+++ ") || line.starts_with("--- "))
        return {.bold = true};
    if (line.starts_with("@@"))
        return {.role = Role::keys};
    if (line.starts_with('+') || line.starts_with('-'))
        return {.role = line.starts_with('+') ? Role::added : Role::removed};
    return {};
}

void add_matches(std::vector<Path>& files, std::string_view folder, std::string_view pattern) {
    // Only the pattern is one; the folder's name may hold any character.
    std::string escaped;
    for (const char byte : folder)
        escaped.append(contains("*?[\\", {&byte, 1}) ? "\\" : "") += byte;
    glob_t found{};
    const ScopeExit release([&] { ::globfree(&found); });
    ::glob((Path(escaped) / pattern).c_str(), 0, nullptr, &found);
    for (const Path file : std::span(found.gl_pathv, found.gl_pathc)) {
        std::error_code unreadable;
        if (files.size() < most_documents && std::filesystem::is_regular_file(file, unreadable) &&
            std::count(files.begin(), files.end(), file) == 0)
            files.push_back(file);
    }
}

} // namespace

void add_lines(Page& page, std::string_view text, Look look, std::string_view prefix) {
    for (auto line : lines_of(text)) {
        if (line.ends_with('\r'))
            line.remove_suffix(1);
        std::string expanded(prefix);
        for (const char byte : line)
            byte == '\t' ? expanded += "    " : expanded += byte;
        page.push_back({std::move(expanded), look});
    }
}

Page transcript_page(const json::array& turns) {
    Page page;
    for (const auto& each : turns) {
        const protocol::Fields turn(each);
        for (const auto& entry : turn.items("entries"))
            add_entry(page, protocol::Fields(entry));
        const auto cost = turn.number("cost_usd");
        page.push_back({cost ? formatted("── ${:.4f} ──", *cost) : "──", {.dim = true}});
    }
    if (page.empty())
        add_lines(page, "Nothing has been said yet.", {.dim = true});
    return page;
}

Page diff_page(std::string_view diff) {
    Page page;
    add_lines(page, diff);
    for (auto& line : page)
        line.look = look_in_diff(line.text);
    if (page.empty())
        add_lines(page, "Nothing has changed.", {.dim = true});
    return page;
}

Page documents_page(const std::vector<Path>& files) {
    Page page;
    for (const auto& file : files) {
        if (!page.empty())
            page.emplace_back();
        page.push_back({formatted("── {} ──", short_path(file)), {.role = Role::keys, .bold = true}});
        if (const auto failure = attempt([&] { add_lines(page, read_file(file, largest_document)); }))
            add_lines(page, failure->what(), {.role = Role::failed});
    }
    if (page.empty())
        add_lines(page, "No instruction files or agent definitions, in this folder or your home.", {.dim = true});
    return page;
}

std::vector<Path> documents_of(const protocol::SessionInfo& session, const agents::Catalog& catalog) {
    std::vector<Path> files;
    for (const auto& agent : catalog.agents()) {
        if (session.agent && session.agent != agent.name)
            continue;
        for (const std::string_view pattern : agent.documents) {
            if (pattern.starts_with("~/"))
                add_matches(files, home_folder(), pattern.substr(2));
            else if (!session.cwd.empty())
                add_matches(files, session.cwd, pattern);
        }
    }
    return files;
}

std::string short_path(const Path& path) {
    const auto home = home_folder();
    return (path.native() + '/').starts_with(home + '/') ? '~' + path.native().substr(home.size()) : path.native();
}

Path expanded_path(std::string_view text) {
    return text == "~" || text.starts_with("~/") ? Path(home_folder().append(text.substr(1))) : Path(text);
}

std::vector<vt::Line> set_in_lines(const Page& page, int columns, const Colors& colors) {
    // Any character fits in two columns, so each row makes progress.
    columns = std::max(columns, 2);
    std::vector<vt::Line> lines;
    for (const auto& [text, look] : page) {
        const auto safe = printable(text);
        std::string_view rest = safe;
        do {
            auto row = std::ssize(rest) <= columns ? rest : vt::fitting_prefix(rest, columns);
            if (const auto space = row.rfind(' '); row.size() < rest.size() && space + 1 > row.size() / 2)
                row = row.substr(0, space + 1);
            rest.remove_prefix(row.size());
            vt::append_text(lines.emplace_back(vt::Line{.wraps = !rest.empty()}), row, colors.style_of(look));
        } while (!rest.empty());
    }
    return lines;
}

} // namespace muntin::ui
