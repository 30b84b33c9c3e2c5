#include "approval/rules.hpp"

#include "approval/expression.hpp"
#include "approval/hazards.hpp"
#include "approval/paths.hpp"
#include "approval/script.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::approval {

struct Rule {
    std::string name;
    Action action;
    std::optional<std::string> tool;
    Expression match;
};

namespace {

// In the order of Action.
const std::vector<std::string_view>& action_names() {
    static const std::vector<std::string_view> names{"allow", "ask", "deny"};
    return names;
}

// Text that a person and a shell might read differently: controls, direction overrides and invalid bytes.
bool has_hidden_characters(std::string text, bool may_have_lines) {
    std::erase_if(text, [&](char byte) { return may_have_lines && (byte == '\n' || byte == '\t'); });
    return printable(text) != text;
}

// Weighs each part of one request, and keeps the first of the strictest findings.
class Judge {
public:
    Judge(const std::vector<std::shared_ptr<const Rule>>& rules, const Request& request, bool yolo)
        : m_rules(rules), m_request(request), m_yolo(yolo) {}

    Decision decide() {
        const auto& subject = m_request.subject;
        apply_limits(m_request.tool, valid_utf8(subject));
        if (m_request.cropped)
            doubt(subject, "part of it is hidden");
        if (subject.size() > longest_script) {
            doubt(subject, "it is too long");
            return *m_decision;
        }
        if (has_hidden_characters(subject, m_request.tool != "edit"))
            doubt(subject, "it has hidden characters");

        if (trimmed(subject).empty())
            doubt(subject, "it is empty");
        else if (m_request.tool == "command")
            weigh_command();
        else if (m_request.tool == "edit")
            weigh_write({{subject, subject, subject.starts_with('~') ? Word::Kind::home : Word::Kind::literal}},
                        {m_request.folder});
        else
            require_allowing(m_request.tool, subject);
        if (m_unmatched)
            find(Action::ask, "no rule matches " + quoted_text(*m_unmatched));
        if (!m_decision)
            doubt(subject, "it holds no command");
        return *m_decision;
    }

private:
    void find(Action action, std::string reason) {
        if (!m_decision || action > m_decision->action)
            m_decision = {action, std::move(reason)};
    }

    void doubt(std::string_view part, std::string_view cause) {
        find(Action::ask, formatted("no rule can judge {}: {}", quoted_text(part), cause));
    }

    void find_hazard(const std::optional<std::string>& hazard, std::string_view part) {
        if (hazard)
            find(Action::ask, formatted("the built-in rule on {} matches {}", *hazard, quoted_text(part)));
    }

    // Returns whether any of the chosen rules matched.
    template <typename Choose>
    bool apply(std::string_view tool, std::string_view part, Choose chosen) {
        bool matched = false;
        for (const auto& rule : m_rules) {
            if (chosen(*rule) && (!rule->tool || rule->tool == tool) && rule->match.matches(part)) {
                find(rule->action, formatted("{} matches {}", rule->name, quoted_text(part)));
                matched = true;
            }
        }
        return matched;
    }

    void apply_limits(std::string_view tool, std::string_view part) {
        apply(tool, part, [](const Rule& rule) { return rule.action != Action::allow; });
    }

    void require_allowing(std::string_view tool, std::string_view part) {
        if (apply(tool, part, [](const Rule& rule) { return rule.action == Action::allow; }))
            return;
        if (m_yolo)
            find(Action::allow, formatted("yolo is on and no rule matches {}", quoted_text(part)));
        else
            m_unmatched = m_unmatched.value_or(std::string(part));
    }

    void weigh_command() {
        const auto effects = effects_of(m_request.subject);
        for (const auto& run : effects.runs)
            weigh_run(run, effects);
        if (!effects.doubt.empty())
            doubt(m_request.subject, effects.doubt);
        const auto folders = possible_folders(m_request.folder, effects);
        for (const auto& write : effects.writes)
            weigh_write(write, folders);
    }

    // Only one spelling can allow a command, but any can deny it.
    void weigh_run(const Effects::Run& run, const Effects& effects) {
        const std::string part(trimmed(spelled(run.assignments) + " " + spelled(run.words)));
        apply_limits("command", part);
        if (!run.words.empty()) {
            auto bare = program_name(run.words.front());
            for (const auto& word : Words(run.words).subspan(1))
                bare += " " + word.text;
            apply_limits("command", spelled(run.words));
            apply_limits("command", bare);
        }
        find_hazard(hazard_of_run(run, effects.runs), part);
        if (run.needs_allowing)
            require_allowing("command", part);
    }

    void weigh_write(const Effects::Write& write, const std::vector<Path>& folders) {
        const Path file = write.file.text;
        if (!write.file.literal() || (file.is_relative() && folders.empty())) {
            apply_limits("edit", (m_request.folder / file).native());
            doubt(write.file.source, "which file it writes cannot be told");
            return;
        }
        for (const auto& folder : file.is_absolute() ? std::vector{Path()} : folders) {
            const Path path = folder / file;
            const Path tidied = path.lexically_normal();
            apply_limits("edit", tidied.native());
            weigh_file(path, write.needs_allowing);
            // Some programs drop `link/..` before the system can follow the link.
            if (tidied != path)
                weigh_file(tidied, write.needs_allowing);
            if (const auto inside = path_within(tidied, m_request.workspace))
                find_hazard(hazard_of_write(*inside), tidied.native());
        }
    }

    void weigh_file(const Path& path, bool needs_allowing) {
        const auto real = real_path(path);
        const auto workspace = real_path(m_request.workspace);
        if (!real || !workspace) {
            doubt(path.native(), "where it leads cannot be told");
            return;
        }
        const auto& part = real->native();
        const auto inside = path_within(*real, *workspace);
        apply_limits("edit", part);
        find_hazard(hazard_of_write(inside.value_or(*real)), part);
        for (const auto& settings : m_request.settings) {
            // A worktree may be kept in a folder of settings, without being any itself.
            const auto guarded = real_path(*workspace / settings);
            if (guarded && path_within(*real, *guarded) && !(inside && path_within(workspace->parent_path(), *guarded)))
                find_hazard("settings", part);
        }
        const auto names_place = [](const Rule& rule) {
            return rule.action == Action::allow && rule.match.source().starts_with('/');
        };
        if (!inside && !apply("edit", part, names_place))
            find_hazard("writes outside the workspace", part);
        else if (inside && needs_allowing)
            require_allowing("edit", part);
    }

    const std::vector<std::shared_ptr<const Rule>>& m_rules;
    const Request& m_request;
    bool m_yolo;
    std::optional<Decision> m_decision;
    // Reported last, because a rule that asks says more than the lack of one.
    std::optional<std::string> m_unmatched;
};

} // namespace

std::string_view to_string(Action action) {
    return action_names()[static_cast<std::size_t>(action)];
}

Rules Rules::read(const JsonNode& list) {
    Rules rules;
    // Each is compiled, which can take a hundred kilobytes.
    constexpr std::size_t most_rules = 1000;
    for (const auto& node : list.items()) {
        if (rules.m_rules.size() == most_rules)
            node.fail(formatted("there may be at most {} rules; join some with |", most_rules));
        node.allow_keys({"action", "tool", "match"});
        const auto action = static_cast<Action>(node.at("action").choice(action_names()));
        const auto tool = node.find("tool");
        const Expression match(node.at("match"));
        auto name =
            formatted("rules[{}] ({} {})", rules.m_rules.size(), to_string(action), quoted_text(match.source()));
        rules.m_rules.push_back(std::make_shared<const Rule>(
            Rule{std::move(name), action, tool ? std::optional(tool->text()) : std::nullopt, match}));
    }
    return rules;
}

Decision Rules::decide(const Request& request, bool yolo) const {
    return Judge(m_rules, request, yolo).decide();
}

} // namespace muntin::approval
