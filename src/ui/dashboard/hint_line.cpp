#include "base/format.hpp"
#include "ui/dashboard/views.hpp"

namespace muntin::ui {
namespace {

std::string question_for(const mode::Confirming& confirming) {
    const auto& session = confirming.session;
    if (session.live() && session.origin == protocol::Origin::adopted)
        return formatted("Release {}? Its pane keeps running.", session.name);
    const auto* verb = confirming.action == Action::archive ? "archive" : "remove";
    return formatted("{} {} {}?", session.live() ? "Stop and" : "Really", verb, session.name);
}

Hints hints_for(const Model& model) {
    if (model.in<mode::InPane>())
        return {{"Ctrl-Q", "back to the list"}};
    if (model.in<mode::Picking>())
        return {{"↑↓", "move"}, {"Enter", "choose"}, {"Esc", "cancel"}};
    if (model.in<mode::Typing>())
        return {{"Enter", "send"}, {"Tab", "next session"}, {"Alt-Enter", "new line"}, {"Esc", "clear"}};
    if (const auto* answering = std::get_if<mode::Answering>(&model.mode))
        return answering->words ? Hints{{"Enter", "done"}, {"Esc", "cancel"}}
                                : Hints{{"↑↓", "scroll"}, {"Esc", "leave"}};
    if (model.in<mode::Help>())
        return {{"any key", "closes this help"}};
    Hints hints;
    for (const auto& binding : key_bindings()) {
        const bool general =
            binding.action == Action::create || binding.action == Action::help || binding.action == Action::quit;
        const bool redundant = binding.action == Action::use_pane && model.multiplexer.empty();
        const bool needs_agent = binding.action == Action::input && !(model.selected() && model.selected()->agent);
        if (binding.hint.empty() || redundant || needs_agent || (!general && !model.selected()))
            continue;
        const bool falls_back = binding.action == Action::split && model.multiplexer.empty();
        hints.emplace_back(key_label(binding.keys.front()),
                           falls_back ? binding_of(Action::use_pane).hint : binding.hint);
    }
    return hints;
}

} // namespace

void draw_hint_line(Chrome& chrome, const Model& model, Rect area) {
    Point at{1, area.origin.row};
    const auto write = [&](std::string_view text, Look look) {
        at.column += chrome.write(at, area.right() - at.column, text, look);
    };
    if (const auto* confirming = std::get_if<mode::Confirming>(&model.mode)) {
        constexpr std::string_view answers = " [y/N]";
        at.column += chrome.write(at, area.right() - at.column - static_cast<int>(answers.size()),
                                  question_for(*confirming), {.hue = Hue::yellow, .bold = true});
        return write(answers, {.bold = true});
    }
    if (model.message)
        return write(model.message->text,
                     {.hue = model.message->error ? Hue::red : Hue::plain, .bold = model.message->error});

    // Where not all fit, help and quit stay, since they lead to the rest.
    auto hints = hints_for(model);
    const auto needed = [&] {
        int columns = -1;
        for (const auto& [key, meaning] : hints)
            columns += Chrome::width(key) + Chrome::width(meaning) + 5;
        return columns;
    };
    while (hints.size() > 2 && needed() > area.size.columns)
        hints.erase(hints.end() - 3);
    draw_keys(chrome, {at, {area.size.columns - 1, 1}}, hints);
}

void draw_keys(Chrome& chrome, Rect area, const Hints& hints) {
    auto at = area.origin;
    for (const auto& [key, meaning] : hints) {
        at.column += chrome.write(at, area.right() - at.column, '[' + key + ']', {.hue = Hue::cyan, .bold = true}) + 1;
        at.column += chrome.write(at, area.right() - at.column, meaning) + 2;
    }
}

} // namespace muntin::ui
