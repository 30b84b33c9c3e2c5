#include "config/config.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/json_file.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::config {
namespace {

constexpr std::int64_t most_history_lines = 1'000'000;

template <typename Item>
const Item* named(const std::vector<Item>& items, std::string_view name) {
    const auto found = std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.name == name; });
    return found == items.end() ? nullptr : &*found;
}

bool flag_or(const JsonNode& node, std::string_view key, bool otherwise) {
    const auto flag = node.find(key);
    return flag ? flag->flag() : otherwise;
}

// A program and its arguments, or just a program. Never a line for a shell.
std::vector<std::string> command_from(const JsonNode& node) {
    return node.is_list() ? node.texts() : std::vector{node.text()};
}

class Reader {
public:
    Reader(Path file, const agents::Catalog& catalog, const Environment& environment)
        : m_file(std::move(file)), m_catalog(catalog), m_environment(environment) {}

    Profile profile(const std::string& name, const JsonNode& node) const {
        node.allow_keys({"agent", "command", "args", "env", "cwd", "operator"});
        Profile profile{.name = name, .folder = folder(node), .grants_operator = flag_or(node, "operator", false)};
        const auto* agent = m_catalog.find(name);
        if (const auto given = node.find("agent")) {
            if (const auto failure = attempt([&] { agent = &m_catalog.at(given->text()); }))
                given->fail(failure->what());
        }
        if (agent)
            profile.agent = agent->name;

        if (const auto command = node.find("command"))
            profile.command = command_from(*command);
        else if (agent || name == "shell")
            profile.command = {agent ? agent->command : shell()};
        if (profile.command.empty())
            node.fail("say what to run, with \"agent\" or \"command\"");
        if (const auto arguments = node.find("args")) {
            const auto words = arguments->texts();
            profile.command.insert(profile.command.end(), words.begin(), words.end());
        }
        if (const auto variables = node.find("env")) {
            for (const auto& [key, value] : variables->members()) {
                if (key.empty() || contains(key, "="))
                    value.fail("that is not a variable's name");
                profile.environment[key] = value.text();
            }
        }
        return profile;
    }

    adapters::Layout layout(const JsonNode& node, std::vector<LayoutLeaf>& leaves) const {
        adapters::Layout shape;
        if (const auto percent = node.find("percent"))
            shape.percent = static_cast<int>(percent->integer(1, 100));
        for (const std::string_view direction : {"columns", "rows"}) {
            const auto children = node.find(direction);
            if (!children)
                continue;
            node.allow_keys({direction, "percent"});
            if (direction == "rows")
                shape.direction = adapters::Layout::Direction::rows;
            for (const auto& child : children->items())
                shape.children.push_back(layout(child, leaves));
            if (shape.children.empty())
                children->fail("list at least one pane");
            return shape;
        }
        leaves.push_back(leaf(node, leaves));
        return shape;
    }

    std::string shell() const { return variable(m_environment, "SHELL").value_or("/bin/sh"); }

private:
    LayoutLeaf leaf(const JsonNode& node, const std::vector<LayoutLeaf>& earlier) const {
        if (flag_or(node, "dashboard", false)) {
            node.allow_keys({"dashboard", "percent"});
            return {};
        }
        node.allow_keys({"columns", "rows", "dashboard", "session", "profile", "cwd", "percent"});
        const auto session = node.at("session");
        LayoutLeaf leaf{.session = session.text(), .folder = folder(node)};
        if (leaf.session.empty())
            session.fail("give the session a name");
        if (std::any_of(earlier.begin(), earlier.end(), [&](const auto& each) { return each.session == leaf.session; }))
            session.fail("this session is in the layout twice");
        if (const auto profile = node.find("profile"))
            leaf.profile = profile->text();
        return leaf;
    }

    // A relative one is taken from the config's own folder, so it means the same wherever muntin is run.
    std::optional<Path> folder(const JsonNode& node) const {
        const auto cwd = node.find("cwd");
        if (!cwd)
            return std::nullopt;
        const auto text = cwd->text();
        if (const auto home = variable(m_environment, "HOME"); home && (text == "~" || text.starts_with("~/")))
            return *home + text.substr(1);
        return std::filesystem::absolute(m_file).parent_path() / text;
    }

    Path m_file;
    const agents::Catalog& m_catalog;
    const Environment& m_environment;
};

void read_into(Config& config, const JsonNode& root, const Reader& reader) {
    root.allow_keys({"history_lines", "terminal", "profiles", "layouts", "rules", "notify"});
    if (const auto lines = root.find("history_lines"))
        config.history_lines = lines->integer(0, most_history_lines);
    if (const auto terminal = root.find("terminal")) {
        terminal->allow_keys({"report_checksums"});
        config.report_checksums = flag_or(*terminal, "report_checksums", false);
    }
    if (const auto rules = root.find("rules"))
        config.rules = approval::Rules::read(*rules);
    if (const auto notify = root.find("notify")) {
        notify->allow_keys({"bell", "terminal", "command"});
        config.notify = {flag_or(*notify, "bell", true), flag_or(*notify, "terminal", true)};
        if (const auto command = notify->find("command"))
            config.notify.command = command_from(*command);
    }
    if (const auto profiles = root.find("profiles")) {
        for (const auto& [name, node] : profiles->members())
            config.profiles.push_back(reader.profile(name, node));
    }
    if (const auto layouts = root.find("layouts")) {
        for (const auto& [name, node] : layouts->members()) {
            auto& layout = config.layouts.emplace_back(SavedLayout{name});
            layout.shape = reader.layout(node, layout.leaves);
        }
    }
}

} // namespace

const Profile& Config::profile(std::string_view name, const agents::Catalog& catalog) const {
    if (const auto* profile = named(profiles, name))
        return *profile;
    if (const auto* agent = catalog.find(name))
        throw Error("cannot run " + quoted_text(agent->command) + ": it is not on PATH");
    std::vector<std::string> names;
    for (const auto& profile : profiles)
        names.push_back(printable(profile.name));
    throw Error(ExitCode::bad_usage,
                formatted("there is no profile {}; there are: {}", quoted_text(name), join(names, ", ")));
}

Config load(const std::optional<Path>& file, const agents::Catalog& catalog, const Environment& environment) {
    Config config;
    const Reader reader(file.value_or(""), catalog, environment);
    if (file)
        read_into(config, JsonNode::read(*file), reader);
    for (const auto& agent : catalog.agents()) {
        if (!named(config.profiles, agent.name) && find_program(agent.command, environment))
            config.profiles.push_back({agent.name, agent.name, {agent.command}});
    }
    if (!named(config.profiles, "shell"))
        config.profiles.push_back({.name = "shell", .command = {reader.shell()}});
    return config;
}

} // namespace muntin::config
