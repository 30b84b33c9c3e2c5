#include "agents/codex/requests.hpp"

#include "agents/codex/script.hpp"
#include "agents/stored_calls.hpp"
#include "agents/stored_rows.hpp"

#include <set>

namespace muntin::agents::codex {
namespace {

// The folder that the latest turn works in; empty if that is not stored.
Path turn_folder(const Path& file) {
    Path folder;
    Walk walk{.replies_only = true};
    walk_rows_back(file, walk, {"\"turn_context\""}, [&](const JsonView& row) {
        if (row["type"] != "turn_context")
            return;
        folder = row["payload"]["cwd"].text();
        walk.stop();
    });
    return folder;
}

// A call of one tool is read as a script that makes just that call.
Script script_of(const JsonView& call) {
    if (call["type"] == "custom_tool_call" && call["name"] == "exec")
        return read_script(call["input"].text());
    const auto input = call["type"] == "function_call" ? JsonView::parse(call["arguments"].text()) : call;
    if (const auto command = input[input["cmd"] ? "cmd" : "command"].text(); !command.empty())
        return {.calls = {{std::string(command), std::string(input["workdir"].text())}}};
    return {.strings = {std::string(input["input"].text())}};
}

// A script that takes long is given a first result, and runs on in a cell until a call of `wait` sees it end.
std::vector<Script> pending_scripts(const Path& file) {
    static const Pattern running(R"(Script running with cell ID (?P<cell>\S+))");
    std::vector<Script> scripts;
    std::set<std::string> finished;
    std::set<std::string, std::less<>> ended_cells;
    Walk walk{.replies_only = true, .bytes_left = nearby_bytes};
    walk_rows_back(file, walk, {"\"call_id\"", "\"turn_context\"", "\"task_complete\""}, [&](const JsonView& row) {
        const auto item = row["payload"];
        const auto type = item["type"].text();
        const std::string id(item["call_id"].text());
        if (row["type"] == "turn_context" || type == "task_complete") {
            walk.stop();
        } else if (type.ends_with("_call_output")) {
            const auto output = text_of_content(item["output"]);
            if (const auto cell = running.captures(output); cell.empty() || ended_cells.contains(cell.front().text))
                finished.insert(id);
        } else if (item["name"] == "wait" && finished.contains(id)) {
            ended_cells.emplace(JsonView::parse(item["arguments"].text())["cell_id"].text());
        } else if ((type == "function_call" || type == "custom_tool_call") && !finished.contains(id)) {
            scripts.push_back(script_of(item));
        }
    });
    return scripts;
}

// The commands that the call could be running. One that is worked out must be shown whole.
std::vector<std::string> commands_of(const CommandCall& call, const Script& script, const Dialog& shown) {
    if (call.command)
        return {*call.command};
    if (shown.exact())
        return {shown.subject.unescaped()};
    return shown.cropped ? std::vector<std::string>() : script.strings;
}

void add_commands(std::vector<Dialog>& fitting, const Script& script, const Dialog& shown, const Path& base) {
    for (const auto& call : script.calls) {
        const auto before = fitting.size();
        for (const auto& command : commands_of(call, script, shown)) {
            auto request = permission_for(ToolClass::command, command);
            request.folder = AgentText(!call.folder           ? ""
                                       : call.folder->empty() ? base.native()
                                                              : (base / *call.folder).native());
            if (shows_request(shown, request, base))
                fitting.push_back(std::move(request));
        }
        if (!call.command && fitting.size() == before)
            fitting.emplace_back();
    }
}

// A patch comes by a tool of its own, or as a command that Codex carries out itself.
void add_patches(std::vector<Dialog>& fitting, const Script& script, const Dialog& shown, const Path& base) {
    const auto add = [&](const std::string& text, const Path& folder) {
        if (auto request = patch_request(text, folder); request && shows_request(shown, *request, base))
            fitting.push_back(*std::move(request));
    };
    for (const auto& text : script.strings)
        add(text, base);
    for (const auto& [command, folder] : script.calls) {
        if (command && folder)
            add(*command, base / *folder);
    }
}

} // namespace

std::vector<Dialog> pending_requests(const Path& file, const Dialog& shown) {
    const auto scripts = pending_scripts(file);
    const auto base = scripts.empty() ? Path() : turn_folder(file);
    std::vector<Dialog> fitting;
    for (const auto& script : scripts) {
        if (base.empty())
            fitting.emplace_back();
        else if (shown.tool == ToolClass::edit)
            add_patches(fitting, script, shown, base);
        else
            add_commands(fitting, script, shown, base);
    }
    return fitting;
}

} // namespace muntin::agents::codex
