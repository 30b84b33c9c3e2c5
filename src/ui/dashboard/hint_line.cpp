#include "base/format.hpp"
#include "base/text.hpp"
#include "ui/dashboard/views.hpp"

namespace muntin::ui {
namespace {

std::string match_count(const Model& model) {
    if (model.search_text().value_or("").empty())
        return "";
    if (model.matches.total > 0)
        return formatted("{}/{}", model.matches.current, model.matches.total);
    return model.search_lacks_history ? "no match on its screen; try the transcript" : "no match";
}

// A long message takes two rows, since its end says what to do about a failure.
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
    const bool shown = model.message && model.mode().question().empty() && !model.lock_reason();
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
    if (const auto* key = model.waiting_key())
        return draw_keys(surface, {at, {room(), 1}}, {{key_label(*key), "taken; any other key takes it back"}});
    if (const auto question = model.mode().question(); !question.empty()) {
        constexpr std::string_view answers = " [y/N]";
        at.column += surface.write(at, room() - static_cast<int>(answers.size()), question,
                                   {.role = Role::waiting, .bold = true});
        return void(surface.write(at, room(), answers, {.bold = true}));
    }
    if (model.message)
        return draw_message(surface, *model.message, area);
    if (const auto count = match_count(model); !count.empty()) {
        if (model.at_list())
            at.column += surface.write(at, room() / 3, formatted("/{}", *model.search_text())) + 1;
        const auto role = model.matches.total == 0 ? Role::failed : Role::waiting;
        at.column += surface.write(at, room(), count, {.role = role, .bold = true}) + 2;
    }

    // Where not all hints fit, the last two stay, since they lead out or to the rest.
    auto hints = model.mode().hints(model);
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
