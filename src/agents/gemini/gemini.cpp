#include "agents/ask_rules.hpp"
#include "agents/stored_calls.hpp"
#include "agents/stored_rows.hpp"
#include "base/error.hpp"
#include "base/format.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include <set>

namespace muntin::agents {
namespace {

Message message_of(const JsonView& row) {
    Message message;
    const auto text = text_of_content(row["content"]);
    if (row["type"] == "user" && !text.starts_with("<session_context>")) {
        message.add(Entry::Kind::prompt, text);
    } else if (row["type"] == "error") {
        message.add(Entry::Kind::error, text);
    } else if (row["type"] == "gemini") {
        message.usage.model = AgentText(row["model"].text());
        message.add(Entry::Kind::reply, text);
        for (const auto& call : row["toolCalls"].items()) {
            message.add_call(call["name"].text(), call["args"]);
            for (const auto& result : call["result"].items()) {
                const auto response = result["functionResponse"]["response"];
                message.add(Entry::Kind::tool_result, response[response["output"] ? "output" : "error"].text());
            }
        }
    }
    return message;
}

// Each project's folder has a file that names the folder which it is for.
std::vector<Path> chats_of(const Path& projects, const Path& folder) {
    for (const auto& marker : files_ending(projects, "/.project_root", 1)) {
        std::string root;
        attempt([&] { root = read_file(marker); });
        if (trimmed(root) == folder.native())
            return files_ending(marker.parent_path() / "chats", ".jsonl");
    }
    return {};
}

std::optional<Dialog> request_of(const JsonView& call) {
    const auto input = call["args"];
    if (call["name"] == "run_shell_command")
        return permission_for(ToolClass::command, input["command"].text(), input["dir_path"].text());
    if (call["name"] == "write_file" || call["name"] == "replace")
        return permission_for(ToolClass::edit, input["file_path"].text());
    if (call["name"].text().starts_with("mcp_"))
        return permission_for(ToolClass::mcp, formatted("{} {}", call["name"].text(), input.serialized()));
    return std::nullopt;
}

// The strings that a key has in one table of TOML, as written between their quotes.
std::vector<std::string> toml_strings(std::string_view table, std::string_view key) {
    static const Pattern string(R"re([^"']*("(?P<text>(\\.|[^"\\])*)"|'(?P<text>[^']*)'))re");
    const Pattern entry(formatted(R"re((?s)(.*\n)?\s*{}\s*=\s*(?P<value>\[("[^"]*"|'[^']*'|[^\]])*|[^\n]*))re", key));
    const auto found = entry.captures(table);
    std::vector<std::string> strings;
    for (auto rest = found.empty() ? std::string_view() : found.front().text; string.matches(rest);) {
        const auto text = string.captures(rest).front().text;
        rest.remove_prefix(text.data() + text.size() + 1 - rest.data());
        strings.push_back(boost::replace_all_copy(std::string(text), R"(\\)", R"(\)"));
    }
    return strings;
}

// A policy that names only a tool is no different from the default.
bool policy_asks(std::string_view table, const Dialog& dialog) {
    if (toml_strings(table, "decision") != std::vector<std::string>{"ask_user"})
        return false;
    const auto& subject = dialog.subject.unescaped();
    const auto any = [&](std::string_view key, const std::function<bool(const std::string&)>& fits) {
        return std::ranges::any_of(toml_strings(table, key), fits);
    };
    const auto finds = [](const std::string& source, const std::string& text) {
        const Pattern pattern("(?s).*?(" + source + ')');
        return !pattern.mistake().empty() || pattern.matches(text);
    };
    const bool command = dialog.tool == ToolClass::command;
    const auto quoted = json_list({subject});
    const auto arguments =
        formatted("{{\"{}\":{}}}", command ? "command" : "file_path", quoted.substr(1, quoted.size() - 2));
    return any("argsPattern", [&](const std::string& source) { return finds(source, arguments); }) ||
           (command &&
            any("commandPrefix", [&](const std::string& start) { return fits_command(start + " *", subject); })) ||
           (command && any("commandRegex", [&](const std::string& source) { return finds(source, subject); }));
}

struct Gemini : Vendor {
    bool chooses_folders() const override { return true; }

    // The latest message is written with its calls before the first of them is asked about.
    std::vector<Dialog> pending_requests(const Conversation& conversation, const Dialog& shown,
                                         const Clues& clues) const override {
        std::vector<Dialog> fitting;
        Walk walk{.bytes_left = nearby_bytes};
        walk_rows_back(conversation.file, walk, {}, [&](const JsonView& row) {
            if (!row["id"])
                return;
            const auto calls = row["toolCalls"].items();
            for (const auto& call : calls) {
                const auto request = call["result"] ? std::nullopt : request_of(call);
                // In a short pane the file's name may have scrolled away, which leaves no doubt about a lone call.
                const bool lone = request && calls.size() == 1 && shown.subject.empty() && shown.tool == request->tool;
                if (lone || (request && shows_request(shown, *request, clues.folder)))
                    fitting.push_back(*request);
            }
            walk.stop();
        });
        return fitting;
    }

    std::optional<std::string> users_ask_rule(const Permission& permission) const override {
        const Path own = agent_folder(permission.launch.environment, "GEMINI_CLI_HOME", {}) / ".gemini/policies";
        for (const auto& folder :
             {own, Path("/etc/gemini-cli/policies"), Path("/Library/Application Support/GeminiCli/policies")}) {
            for (const auto& file : files_ending(folder, ".toml")) {
                const auto text = boost::replace_all_copy(read_settings(file).value_or(""), "[[rule]]", "\f");
                for (const auto table : split(text, '\f')) {
                    if (policy_asks(table, permission.dialog))
                        return "a policy in " + quoted_path(file);
                }
            }
        }
        return std::nullopt;
    }

    // Its only hooks for one launch go in a system settings file, which it refuses unless root owns it.
    // Its title gives the state, so all that is missing is which conversation is ours.
    void add_reporting(Launcher& launcher) const override {
        for (const auto* option : {"--session-id", "--session-file", "--resume", "-r"}) {
            if (launcher.has_option(option))
                return;
        }
        launcher.launch.conversation_id = boost::uuids::to_string(boost::uuids::random_generator()());
        launcher.add_options({"--session-id", launcher.launch.conversation_id});
    }

    std::vector<Conversation> find_conversations(const Agent& agent, const Clues& clues) const override {
        const Path projects = agent_folder(clues.environment, "GEMINI_CLI_HOME", {}) / ".gemini/tmp";
        const std::string& id = clues.reported.id;
        std::vector<Conversation> found;
        for (const auto& file : id.empty() ? written_by_session(chats_of(projects, clues.folder), agent, clues)
                                           : files_ending(projects, '-' + id.substr(0, 8) + ".jsonl", 2)) {
            const auto header = first_row(file);
            if (id.empty() || header["sessionId"] == id)
                found.push_back({std::string(header["sessionId"].text()), file});
        }
        return found;
    }

    // A message is written again whenever it changes during its turn, and the last copy counts.
    void walk_back(const Conversation& conversation, Walk& walk) const override {
        std::set<std::string> seen;
        walk_rows_back(conversation.file, walk, {"\"gemini\""}, [&](const JsonView& row) {
            if (!row["id"] || !seen.emplace(row["id"].text()).second)
                return;
            auto message = message_of(row);
            if (row["type"] == "user" && !message.entries.empty())
                seen.clear();
            walk.take(std::move(message));
        });
    }
};

} // namespace

const Vendor& gemini_vendor() {
    static const Gemini vendor;
    return vendor;
}

} // namespace muntin::agents
