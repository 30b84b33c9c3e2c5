#include "base/format.hpp"
#include "ui/dashboard/views.hpp"

#include <algorithm>

// The two modes that the Model itself knows: the list, and the pane with the keyboard.
namespace muntin::ui {
namespace {

Hints hints_for_marks(const Model& model) {
    Hints all;
    for (const auto& each : model.keys.actions()) {
        if (const auto count = each.takes_marks && !each.words.palette_only ? each.targets(model).size() : 0; count > 0)
            all.push_back(model.keys.hint(each.name, formatted("{} {}", each.name, count)));
    }
    all.push_back(model.keys.hint(action::mark, "mark"));
    all.push_back(hint_for(escape_key, formatted("clear {} marked", model.marked().size())));
    return all;
}

class ListMode : public Mode {
public:
    KeyMeaning meaning_of(Model& model, vt::KeyEvent key) override {
        if (const auto position = position_of(key)) {
            const auto& sessions = model.sessions();
            const auto found = std::ranges::find(sessions, position,
                                                 [&](const auto& each) { return model.numbers.position_of(each); });
            if (found == sessions.end())
                return model.refusal(formatted("no session has the number {}", *position + 1));
            const auto step = static_cast<int>(&*found - model.selected());
            return {KeyEffect::move, [&model, step] { model.move_selection(step); }};
        }
        if (key.code == vt::key::escape)
            return {KeyEffect::view,
                    [&model] { model.kept_search.empty() ? model.clear_marks() : model.kept_search.clear(); }};
        const bool searching = !model.kept_search.empty();
        for (const bool of_search : {searching, !searching}) {
            if (const auto* found = model.keys.find(key, of_search))
                return found->meaning(model);
        }
        return {KeyEffect::none, [] {}};
    }

    Hints hints(const Model& model) const override {
        const auto& keys = model.keys;
        if (!model.kept_search.empty())
            return {keys.hint(action::previous_match, "previous"), keys.hint(action::next_match, "next"),
                    hint_for(escape_key, "clear")};
        if (!model.marked().empty())
            return hints_for_marks(model);
        if (model.sidebar && model.selected())
            return {keys.hint(action::palette, "find"), keys.hint(action::handoff, "go to it"),
                    keys.hint(action::help, "help")};
        Hints all;
        for (const auto& each : keys.actions()) {
            const auto& words = each.words;
            const auto hint =
                model.multiplexer.empty() ? words.hint_in_plain_terminal.value_or(words.hint) : words.hint;
            if (!hint.empty() && !each.keys.empty() && each.why_not(model).empty())
                all.insert(each.name == action::create ? all.begin() : all.end(), keys.hint(each.name, hint));
        }
        // The last hints are the ones that stay in a narrow terminal, and these two lead to all the others.
        std::stable_partition(all.begin(), all.end(), [&](const Hint& hint) {
            return hint.key != keys.label(action::palette) && hint.key != keys.label(action::help);
        });
        if (model.selected() && !model.selected()->dialog && !model.proposers().empty())
            all.insert(all.begin() + 1, keys.hint(action::answer, "answer"));
        return all;
    }

    void draw(Frame& frame) override { frame.strip = draw_action_strip(frame.surface, frame.model, frame.pane); }

    // A search holds the pane still, so it counts only here: whoever types in a pane or answers it must see it live.
    std::optional<std::string_view> search_text(const Model& model) const override {
        return model.kept_search.empty() ? std::nullopt : std::optional<std::string_view>(model.kept_search);
    }
};

// The dashboard sends the keys to the program, and never asks this mode what they mean.
class PaneMode : public Mode {
public:
    explicit PaneMode(const protocol::SessionInfo& session) : m_id(session.id), m_name(session.name) {}

    KeyMeaning meaning_of(Model&, vt::KeyEvent) override {
        return {KeyEffect::text, [] {}};
    }
    Hints hints(const Model& model) const override { return {{key_label(model.keys.detach_key), "back to the list"}}; }
    void draw(Frame&) override {}

    // Keys that were meant for one program must never reach another.
    void follow_sessions(Model& model) override {
        if (const auto* session = model.find(m_id); !session || !session->live())
            model.lock(m_name + " has gone");
        else if (model.selected_id() != m_id)
            model.lock("another session was selected");
    }

private:
    std::string m_id;
    std::string m_name;
};

} // namespace

void Model::leave_mode() {
    enter_mode(std::make_shared<ListMode>());
}

bool Model::at_list() const {
    return mode_as<ListMode>() != nullptr;
}

void Model::enter_pane() {
    enter_mode(std::make_shared<PaneMode>(*selected()));
    note_hand_over(*selected());
}

bool Model::in_pane() const {
    return mode_as<PaneMode>() != nullptr;
}

} // namespace muntin::ui
