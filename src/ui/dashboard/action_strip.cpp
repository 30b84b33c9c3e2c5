#include "base/format.hpp"
#include "protocol/readings.hpp"
#include "ui/dashboard/views.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

using protocol::Proposal;

struct Row {
    std::string text;
    Look look;
};

void add_wrapped(std::vector<Row>& rows, std::string_view text, int columns, Look look) {
    for (const auto line : split(text, '\n')) {
        for (auto& piece : Chrome::wrapped(line, columns))
            rows.push_back({std::move(piece), look});
    }
}

void add_options(std::vector<Row>& rows, const AnswerSheet& sheet, int columns) {
    const auto& question = *sheet.question();
    for (std::size_t index = 0; index < question.options.size(); ++index) {
        const auto& option = question.options[index];
        const auto* box = sheet.chosen(index) ? "[x] " : "[ ] ";
        const auto text =
            formatted("{} {}{}{}{}", index + 1, question.multi_select ? box : "", option.label.unescaped(),
                      option.description.empty() ? "" : ": ", option.description.unescaped());
        add_wrapped(rows, text, columns, {.hue = sheet.chosen(index) ? Hue::green : Hue::plain});
    }
    if (!sheet.words().empty())
        add_wrapped(rows, "+ " + sheet.words(), columns, {.hue = Hue::green});
}

void add_details(std::vector<Row>& rows, const Proposal& proposal, int columns) {
    for (const auto line : lines_of(proposal.details.unescaped())) {
        const bool changed = proposal.tool == "edit" && (line.starts_with('+') || line.starts_with('-'));
        const auto hue = line.starts_with('+') ? Hue::green : Hue::red;
        add_wrapped(rows, line, columns, {.hue = changed ? hue : Hue::plain});
    }
}

std::string heading_of(const Proposal& proposal, const AnswerSheet& sheet) {
    auto heading = formatted(" {} {}", proposal.id, proposal.tool.value_or(proposal.kind));
    if (proposal.pages > 1 && proposal.page > 0)
        heading += formatted(" [q {}/{}]", proposal.page + sheet.page(), proposal.pages);
    return heading + ' ';
}

Hints keys_for(const Proposal& proposal, const AnswerSheet& sheet, bool answering) {
    if (!proposal.answerable)
        return {{first_key(Action::answer), "open the session to answer"}};
    if (proposal.kind == "survey")
        return {{first_key(Action::deny), "dismiss"}};
    Hints hints;
    if (const auto* question = sheet.question(); question && answering) {
        hints.emplace_back("1-9", question->multi_select ? "tick" : "choose");
        if (question->multi_select)
            hints.emplace_back("Enter", "confirm");
        if (sheet.page() > 0 || proposal.page > 1)
            hints.emplace_back("Shift-Tab", "back");
    } else if (question) {
        hints = {{first_key(Action::answer), "answer"}, {first_key(Action::allow), "first option"}};
    } else {
        hints = protocol::why_unseen(proposal) ? Hints{{first_key(Action::hand_off), "open to see it all"}}
                                               : Hints{{first_key(Action::allow), "allow"}};
        if (proposal.tool && !proposal.cropped)
            hints.emplace_back(first_key(Action::allow_for_session), "for the session");
    }
    hints.emplace_back(first_key(Action::deny), sheet.question() ? "skip" : "deny");
    if (answering && proposal.kind != "trust")
        hints.emplace_back(first_key(Action::input), sheet.question() ? "own words" : "say why");
    else if (!sheet.question() && !answering)
        hints.emplace_back(first_key(Action::answer), "details");
    return hints;
}

} // namespace

StripResult draw_action_strip(Chrome& chrome, const Model& model, Rect pane) {
    const auto* answering = std::get_if<mode::Answering>(&model.mode);
    const auto* session = model.selected();
    // It needs a heading, a row of text and its keys.
    if (!session || !session->dialog || (!answering && !model.in<mode::Browsing>()) || pane.size.rows < 3 ||
        pane.size.columns < 4)
        return {};
    const auto& proposal = *session->dialog;
    const auto sheet = answering ? answering->sheet : AnswerSheet(proposal.questions);
    const int columns = pane.size.columns - 2;

    std::vector<Row> rows;
    add_wrapped(rows, (sheet.question() ? sheet.question()->text : proposal.subject).unescaped(), columns,
                {.bold = true});
    const int subject_rows = static_cast<int>(rows.size());
    if (sheet.question())
        add_options(rows, sheet, columns);
    if (answering)
        add_details(rows, proposal, columns);

    const int room = answering ? pane.size.rows - 2 : std::max(1, pane.size.rows / 2 - 2);
    const int shown = std::min(room, static_cast<int>(rows.size()));
    const int first = std::clamp(answering ? answering->scroll : 0, 0, static_cast<int>(rows.size()) - shown);
    const Rect area{{pane.origin.column, pane.bottom() - shown - 2}, {pane.size.columns, shown + 2}};
    chrome.open_window(area);

    const Look frame{.hue = Hue::yellow, .bold = true};
    chrome.fill({area.origin, {area.size.columns, 1}}, answering ? L'━' : L'─', frame);
    auto heading = heading_of(proposal, sheet);
    if (const int below = static_cast<int>(rows.size()) - first - shown; below > 0)
        heading += formatted("· cut: {} more {} ", below, below == 1 ? "line" : "lines");
    Point at{area.origin.column + 1, area.origin.row};
    chrome.write(at, columns, heading, frame);
    for (int row = first; row < first + shown; ++row) {
        ++at.row;
        chrome.write(at, columns, rows[row].text, rows[row].look);
    }
    draw_keys(chrome, {{at.column, at.row + 1}, {columns, 1}}, keys_for(proposal, sheet, answering));
    return {&proposal, first + shown >= subject_rows, first, shown};
}

} // namespace muntin::ui
