#include "ui/dashboard/views.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

using protocol::SessionInfo;
using protocol::State;

std::string first_key(Action action) {
    return key_label(binding_of(action).keys.front());
}

void draw_header(Chrome& chrome, const Model& model, Rect area) {
    if (area.empty())
        return;
    const auto& sessions = model.sessions();
    const auto count = [&](auto holds) { return std::count_if(sessions.begin(), sessions.end(), holds); };
    std::string summary = model.multiplexer.empty() ? "" : " · " + model.multiplexer;
    summary += formatted(" · {} live", count([](const auto& each) { return group_of(each) == Group::live; }));
    if (const auto failed = count([](const auto& each) { return each.failed(); }))
        summary += formatted(" · {} failed", failed);
    const int used = chrome.write(area.origin, area.size.columns, " muntin", {.bold = true});
    chrome.write({used, area.origin.row}, area.size.columns - used, summary);
}

void draw_welcome(Chrome& chrome, const Model& model, Rect area) {
    const auto found = model.agents_on_path.empty() ? "No agents found on PATH; a shell works too."
                                                    : "Agents found: " + join(model.agents_on_path, ", ");
    const auto opens =
        model.multiplexer.empty() ? "gives it the keyboard" : "opens it in a " + model.multiplexer + " pane";
    std::vector<std::pair<std::string, Look>> lines{
        {formatted("Press {} to start an agent or a shell.", first_key(Action::create)), {.bold = true}},
        {found, {}},
        {},
        {formatted("Then {} {},", first_key(Action::split), opens), {.dim = true}},
        {formatted("{} gives it the whole terminal,", first_key(Action::hand_off)), {.dim = true}},
        {"and Ctrl-Q comes back here.", {.dim = true}}};
    lines.resize(std::clamp<int>(area.size.rows, 0, static_cast<int>(lines.size())));
    int widest = 0;
    for (const auto& line : lines)
        widest = std::max(widest, Chrome::width(line.first));
    Point at{area.origin.column + std::max(0, area.size.columns - widest) / 2,
             area.origin.row + (area.size.rows - static_cast<int>(lines.size())) / 2};
    for (const auto& [text, look] : lines) {
        chrome.write(at, area.right() - at.column, text, look);
        ++at.row;
    }
}

void draw_tile(Chrome& chrome, const Model& model, const Arrangement::Tile& tile, bool narrow) {
    const auto* session = model.find(tile.session_id);
    const bool selected = session && session == model.selected();
    const bool has_keys = selected && model.in<mode::InPane>();
    const Look look{.hue = session ? hue_of(*session) : Hue::plain, .bold = has_keys, .dim = !selected};
    if (tile.frame.empty())
        return;
    if (narrow)
        chrome.fill({tile.frame.origin, {tile.frame.size.columns, 1}}, has_keys ? L'━' : L'─', look);
    else
        chrome.box(tile.frame, look, has_keys);
    if (model.sessions().empty())
        draw_welcome(chrome, model, tile.inside);
    if (!session)
        return;

    Point at{tile.frame.origin.column + 1, tile.frame.origin.row};
    const auto room = [&] { return tile.frame.right() - 1 - at.column; };
    at.column += chrome.write(at, room(), ' ' + session->name + ' ', {.hue = look.hue, .bold = selected});
    std::string details = "· " + session->condition() + ' ';
    if (const auto kind = session->kind(); !session->name.starts_with(kind))
        details = "· " + kind + ' ' + details;
    if (session->size &&
        (session->size->columns > tile.inside.size.columns || session->size->rows > tile.inside.size.rows))
        details += formatted("· part of {} ", to_string(*session->size));
    chrome.write(at, room(), details, {.hue = look.hue});
}

std::string question_for(const mode::Confirming& confirming) {
    const auto& session = confirming.session;
    if (session.live() && session.origin == protocol::Origin::adopted)
        return formatted("Release {}? Its pane keeps running.", session.name);
    const auto* verb = confirming.action == Action::archive ? "archive" : "remove";
    return formatted("{} {} {}?", session.live() ? "Stop and" : "Really", verb, session.name);
}

std::vector<std::pair<std::string, std::string_view>> hints_for(const Model& model) {
    if (model.in<mode::InPane>())
        return {{"Ctrl-Q", "back to the list"}};
    if (model.in<mode::Picking>())
        return {{"↑↓", "move"}, {"Enter", "choose"}, {"Esc", "cancel"}};
    if (model.in<mode::Help>())
        return {{"any key", "closes this help"}};
    std::vector<std::pair<std::string, std::string_view>> hints;
    for (const auto& binding : key_bindings()) {
        const bool general =
            binding.action == Action::create || binding.action == Action::help || binding.action == Action::quit;
        const bool redundant = binding.action == Action::use_pane && model.multiplexer.empty();
        if (binding.hint.empty() || redundant || (!general && !model.selected()))
            continue;
        const bool falls_back = binding.action == Action::split && model.multiplexer.empty();
        hints.emplace_back(key_label(binding.keys.front()),
                           falls_back ? binding_of(Action::use_pane).hint : binding.hint);
    }
    return hints;
}

void draw_hints(Chrome& chrome, const Model& model, Rect area) {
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
    for (const auto& [key, meaning] : hints) {
        write('[' + key + ']', {.hue = Hue::cyan, .bold = true});
        write(' ' + std::string(meaning), {});
        at.column += 2;
    }
}

} // namespace

std::string_view glyph_of(const SessionInfo& session) {
    switch (session.state) {
    case State::starting: return "◑";
    case State::running: return "·";
    case State::exited: break;
    }
    return "—";
}

Hue hue_of(const SessionInfo& session) {
    if (session.live())
        return Hue::cyan;
    return session.failed() ? Hue::red : Hue::green;
}

void draw_dashboard(Chrome& chrome, const Model& model, const Arrangement& arrangement) {
    chrome.begin(arrangement.size);
    draw_header(chrome, model, arrangement.header);
    draw_session_list(chrome, model, arrangement);
    for (const auto& tile : arrangement.tiles)
        draw_tile(chrome, model, tile, arrangement.narrow);
    draw_hints(chrome, model, arrangement.hints);
    draw_popup(chrome, model, arrangement.size);
}

} // namespace muntin::ui
