#include "ui/dashboard/pages.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/home_folder.hpp"
#include "ui/word_wrap.hpp"
#include "vt/line_text.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

constexpr std::size_t largest_document = 1 << 20;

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

std::vector<vt::Line> set_in_lines(const Page& page, int columns, const Colors& colors) {
    std::vector<vt::Line> lines;
    for (const auto& [text, look] : page) {
        const auto safe = printable(text);
        for (const auto row : wrap_line(safe, columns))
            vt::append_text(lines.emplace_back(vt::Line{.wraps = true}), row, colors.style_of(look));
        lines.back().wraps = false;
    }
    return lines;
}

} // namespace muntin::ui
