#include "agents/vendor.hpp"
#include "base/process_table.hpp"

// All second-hand, like the rule file.
namespace muntin::agents {
namespace {

struct Antigravity : Vendor {
    // The file cannot be read, but its name is the id to resume with.
    std::vector<Conversation> find_conversations(const Agent&, const Clues& clues) const override {
        std::vector<Conversation> found;
        for (const pid_t pid : clues.processes) {
            for (const auto& file : process_open_files(pid)) {
                const Conversation conversation{file.stem(), file};
                if (file.extension() == ".pb" && file.parent_path().filename() == "conversations" &&
                    (found.empty() || found.back() != conversation))
                    found.push_back(conversation);
            }
        }
        return found;
    }

    bool keeps_no_transcript() const override { return true; }

    // The last turn lies between the rule above its prompt and the two around the composer.
    std::string reply_on_screen(std::string_view text) const override {
        static const Pattern rule("─{20,}\\s*$");
        static const Pattern starts_aside("> |● |▸ | *(⎿|└─)");
        const auto rows = lines_of(text);
        std::vector<std::size_t> rules;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (rule.matches(rows[row]))
                rules.push_back(row);
        }
        if (rules.size() < 3 || contains(text.substr(rows[rules.back()].data() - text.data()), "esc to cancel"))
            return {};

        // A reply is indented like the rows that continue a tool's, so only a blank row tells them apart.
        std::vector<std::string> reply;
        bool aside = false;
        for (auto row = rules.end()[-3] + 1; row < rules.end()[-2]; ++row) {
            const bool blank = trimmed(rows[row]).empty();
            aside = starts_aside.matches(rows[row]) || (aside && !blank && rows[row].starts_with(' '));
            if (!aside && (!blank || (!reply.empty() && !reply.back().empty())))
                reply.emplace_back(blank ? "" : rows[row].substr(rows[row].starts_with("  ") ? 2 : 0));
        }
        return std::string(trimmed(join(reply, "\n")));
    }
};

} // namespace

const Vendor& antigravity_vendor() {
    static const Antigravity vendor;
    return vendor;
}

} // namespace muntin::agents
