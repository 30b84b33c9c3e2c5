#include "base/format.hpp"
#include "base/text.hpp"
#include "ui/dashboard/views.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

constexpr vt::KeyEvent enter{vt::key::enter};
constexpr vt::KeyEvent escape{vt::key::escape};
constexpr vt::KeyEvent tab{vt::key::tab};

std::string question_for(const mode::Confirming& confirming) {
    if (!confirming.session)
        return "Close every session and quit?";
    const auto& session = *confirming.session;
    if (confirming.action == Action::yolo)
        return session.yolo ? formatted("Turn yolo off for {}?", session.name)
                            : formatted("Yolo for {}: allow all that no rule denies or asks about?", session.name);
    if (confirming.action == Action::cancel)
        return formatted("Cancel {}, and drop what is held for it?", session.name);
    if (session.live() && session.origin == protocol::Origin::adopted)
        return formatted("Release {}? Its pane keeps running.", session.name);
    const auto* verb = confirming.action == Action::archive ? "archive" : "remove";
    return formatted("{} {} {}?", session.live() ? "Stop and" : "Really", verb, session.name);
}

bool worth_a_hint(const Model& model, Action action) {
    const auto* session = model.selected();
    if (action == Action::create || action == Action::help || action == Action::quit)
        return true;
    // In a plain terminal the key that splits does just this.
    return session && !model.why_not(action) && (action != Action::use_pane || !model.multiplexer.empty());
}

Hints browsing_hints(const Model& model) {
    Hints hints;
    for (const auto& binding : model.keys.bindings()) {
        if (binding.hint.empty() || !worth_a_hint(model, binding.action))
            continue;
        const bool falls_back = binding.action == Action::split && model.multiplexer.empty();
        const auto hint =
            hint_for(binding.keys.front(), model.keys.binding(falls_back ? Action::use_pane : binding.action).hint);
        hints.insert(binding.action == Action::create ? hints.begin() : hints.end(), hint);
    }
    if (model.selected() && !model.selected()->dialog && !model.proposers().empty())
        hints.insert(hints.begin() + 1, hint_for(model.keys.key(Action::answer), "answer"));
    return hints;
}

Hints hints_for(const Model& model) {
    const auto action = [&](Action wanted, std::string_view meaning) {
        return hint_for(model.keys.key(wanted), meaning);
    };
    if (model.in<mode::InPane>())
        return {{"Ctrl-Q", "back to the list"}};
    if (model.in<mode::Picking>())
        return {{"↑↓", "move"}, hint_for(enter, "choose"), hint_for(escape, "cancel")};
    if (model.in<mode::Creating>())
        return {hint_for(tab, "next field"), hint_for(enter, "start"), hint_for(escape, "cancel")};
    if (model.in<mode::Searching>())
        return {hint_for(enter, "keep"), hint_for(escape, "cancel")};
    if (model.in<mode::Typing>())
        return {hint_for(tab, "next session"),
                action(Action::compose, "editor"),
                {"Alt-Enter", "new line"},
                hint_for(enter, "send"),
                hint_for(escape, model.input.text().empty() ? "leave" : "clear")};
    if (const auto* answering = std::get_if<mode::Answering>(&model.mode)) {
        if (answering->words)
            return {hint_for(enter, "done"), hint_for(escape, "cancel")};
        return {{"↑↓", "scroll"}, hint_for(escape, "leave")};
    }
    if (const auto* help = std::get_if<mode::Help>(&model.mode)) {
        if (help->scroll)
            return {{"↑↓", "scroll"}, hint_for(escape, "close")};
        return {{"any key", "closes this help"}};
    }
    if (model.search_text())
        return {action(Action::previous_match, "previous"), action(Action::next_match, "next"),
                hint_for(escape, "clear")};
    return browsing_hints(model);
}

std::string match_count(const Model& model) {
    if (model.search_text().value_or("").empty())
        return "";
    if (model.matches.total > 0)
        return formatted("{}/{}", model.matches.current, model.matches.total);
    return model.search_lacks_history ? "no match on its screen; try the transcript" : "no match";
}

// What to do about a failure comes last, so that is no part to cut off.
void draw_message(Surface& surface, const Message& message, Rect area) {
    const Look look{.role = message.error ? Role::failed : Role::plain, .bold = message.error};
    const int columns = area.size.columns - 1;
    auto rest = printable(message.text);
    if (area.size.rows > 1) {
        const auto first = wrap_line(rest, columns).front();
        surface.write({1, area.origin.row}, columns, first, look);
        rest.erase(0, first.size());
    }
    surface.write({1, area.bottom() - 1}, columns, trimmed(rest), look);
}

} // namespace

Rect hint_area(const Model& model, const Arrangement& arrangement) {
    auto area = arrangement.hints;
    const bool shown = model.message && !model.in<mode::Confirming>() && !model.lock_reason();
    if (shown && printed_width(model.message->text) >= area.size.columns && !arrangement.header.empty()) {
        --area.origin.row;
        ++area.size.rows;
    }
    return area;
}

void draw_hint_line(Surface& surface, const Model& model, Rect area) {
    Point at{1, area.origin.row};
    const auto room = [&] { return area.right() - at.column; };
    if (const auto& reason = model.lock_reason()) {
        constexpr std::string_view way_out = "; keys do nothing until Esc";
        const Look look{.role = Role::waiting, .bold = true};
        at.column += surface.write(at, room() - static_cast<int>(way_out.size()),
                                   model.message && model.message->error ? model.message->text : *reason, look);
        return void(surface.write(at, room(), at.column > 1 ? way_out : way_out.substr(2), look));
    }
    if (const auto key = model.waiting_key())
        return draw_keys(surface, {at, {room(), 1}}, {{key_label(*key), "taken; any other key takes it back"}});
    if (const auto* confirming = std::get_if<mode::Confirming>(&model.mode)) {
        constexpr std::string_view answers = " [y/N]";
        at.column += surface.write(at, room() - static_cast<int>(answers.size()), question_for(*confirming),
                                   {.role = Role::waiting, .bold = true});
        return void(surface.write(at, room(), answers, {.bold = true}));
    }
    if (model.message)
        return draw_message(surface, *model.message, area);
    if (const auto count = match_count(model); !count.empty()) {
        if (!model.in<mode::Searching>())
            at.column += surface.write(at, room() / 3, formatted("/{}", *model.search_text())) + 1;
        const auto role = model.matches.total == 0 ? Role::failed : Role::waiting;
        at.column += surface.write(at, room(), count, {.role = role, .bold = true}) + 2;
    }

    // Where not all fit, the last two stay, since they lead out or to the rest.
    auto hints = hints_for(model);
    while (hints.size() > 2 && width_of(hints) > room())
        hints.erase(hints.end() - 3);
    draw_keys(surface, {at, {room(), 1}}, hints);
}

Hint hint_for(vt::KeyEvent key, std::string_view meaning) {
    return {key_label(key), std::string(meaning), {key}};
}

int width_of(const Hints& hints) {
    int columns = -2;
    for (const auto& hint : hints)
        columns += printed_width(hint.key) + printed_width(hint.meaning) + 5;
    return columns;
}

void draw_keys(Surface& surface, Rect area, const Hints& hints) {
    auto at = area.origin;
    for (const auto& [key, meaning, click] : hints) {
        const auto start = at;
        at.column +=
            surface.write(at, area.right() - at.column, '[' + key + ']', {.role = Role::keys, .bold = true}) + 1;
        at.column += surface.write(at, area.right() - at.column, meaning);
        surface.add_button({{start, {std::min(at.column, area.right()) - start.column, 1}}, click});
        at.column += 2;
    }
}

} // namespace muntin::ui
