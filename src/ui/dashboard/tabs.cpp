#include "ui/dashboard/tabs.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/home_folder.hpp"
#include "client/documents.hpp"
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

using protocol::SessionInfo;

// Each reading has a connection of its own, so that leaving the tab cancels the runtime's work.
json::value fetch(client::Context& context, std::string_view operation, const SessionInfo& session,
                  json::object arguments = {}) {
    arguments["target"] = session.target();
    return context.separate_connection().call(operation, std::move(arguments));
}

Page read_transcript(client::Context& context, const SessionInfo& session) {
    constexpr int most_turns = 500;
    return transcript_page(fetch(context, "transcript", session, {{"turns", most_turns}}).as_array());
}

Page read_diff(client::Context& context, const SessionInfo& session) {
    const auto reply = fetch(context, "diff", session);
    Page page;
    add_lines(page, protocol::Fields(reply).text("text").value_or(""));
    for (auto& line : page)
        line.look = look_in_diff(line.text);
    return page.empty() ? Page{{"Nothing has changed.", {.dim = true}}} : page;
}

Page read_agent_files(client::Context& context, const SessionInfo& session) {
    if (!session.remote)
        return documents_page(client::documents_of(session, context.catalog()));
    Page page;
    const auto lines = fetch(context, "remote-documents", session);
    for (const auto& each : lines.as_array()) {
        const protocol::Fields line(each);
        page.push_back(
            {line.required_text("text"), line.flag("heading") ? Look{.role = Role::keys, .bold = true} : Look()});
    }
    return page;
}

constexpr auto tab_table = std::to_array<Tab>({{tab::screen, Tab::Kind::live_screen, nullptr},
                                               {tab::transcript, Tab::Kind::log, read_transcript},
                                               {"diff", Tab::Kind::document, read_diff},
                                               {tab::files, Tab::Kind::document, read_agent_files}});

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

std::span<const Tab> all_tabs() {
    return tab_table;
}

const Tab& tab_named(std::string_view name) {
    return tab_table.at(std::ranges::find(tab_table, name, &Tab::name) - tab_table.begin());
}

} // namespace muntin::ui
