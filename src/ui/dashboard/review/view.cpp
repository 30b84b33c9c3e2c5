#include "base/counted.hpp"
#include "base/format.hpp"
#include "ui/dashboard/review/row_painter.hpp"
#include "ui/dashboard/text_box.hpp"
#include "ui/dashboard/views.hpp"

#include <algorithm>

namespace muntin::ui::review {
namespace {

// Each side then has room for some sixty columns of text.
constexpr int narrowest_side_by_side = 140;
constexpr int narrowest_with_list_beside = 110;

void draw_title(Surface& surface, const Review& review, Rect area) {
    const auto& session = review.session;
    int files = 0;
    int added = 0;
    int removed = 0;
    int read = 0;
    for (const auto& file : review.document.files()) {
        files += file.unchanged ? 0 : 1;
        added += file.facts.added;
        removed += file.facts.removed;
        read += file.facts.read ? 1 : 0;
    }
    const Look warning{.role = Role::waiting, .bold = true};
    std::vector<std::pair<std::string, Look>> parts{{"Review of " + shown_name(session), {.bold = true}}};
    const auto add = [&](bool applies, std::string text, Look look = {}) {
        if (applies)
            parts.emplace_back(std::move(text), look);
    };
    add(!review.failure.empty() && files > 0, "out of date: " + review.failure, {.role = Role::failed});
    add(review.since_review, "since your last review", {.role = Role::keys, .bold = true});
    add(session.conflicts, "conflicts with " + session.base.value_or("its base"), warning);
    const int left_out = review.listing ? review.listing->left_out : 0;
    add(left_out > 0, counted(left_out, "file") + " not shown", warning);
    add(files > 0, counted(files, "file") + (read > 0 ? formatted(", {} read", read) : ""));
    add(session.agent.has_value(), session.live() ? state_words(session) : session.condition(),
        {.role = role_of(session)});
    add(session.branch && session.base, formatted("{} → {}", session.branch.value_or(""), session.base.value_or("")),
        {.dim = true});

    const int right = draw_counts(surface, {area.right() - 1, area.origin.row}, added, removed);
    Point at{1, area.origin.row};
    for (const auto& [text, look] : parts) {
        if (at.column > 1)
            at.column += surface.write(at, right - at.column, " · ", {.dim = true});
        at.column += surface.write(at, right - at.column, text, look);
    }
}

void draw_listed_file(Surface& surface, const File& file, bool current, Rect area) {
    const auto& facts = file.facts;
    Point at = area.origin;
    surface.write(at, 1, current ? "▸" : "", {.role = Role::keys, .bold = true});
    const auto [letter, role] = facts.read                     ? std::pair{"✓", Role::added}
                                : file.unchanged               ? std::pair{" ", Role::plain}
                                : facts.old_id.empty()         ? std::pair{"A", Role::added}
                                : facts.new_id.empty()         ? std::pair{"D", Role::removed}
                                : !facts.previous_path.empty() ? std::pair{"R", Role::keys}
                                                               : std::pair{"M", Role::plain};
    surface.write({at.column + 1, at.row}, 1, letter, {.role = role, .dim = role == Role::plain});
    at.column += 3;
    int right = draw_counts(surface, {area.right() - 1, at.row}, facts.added, facts.removed);
    const auto open_comments =
        std::ranges::count_if(file.comments, [](const auto& each) { return each.state != op::CommentState::sent; });
    if (const auto note = open_comments > 0 ? formatted(" •{}", open_comments)
                          : facts.binary    ? " binary"
                                            : "";
        !note.empty()) {
        right -= printed_width(note);
        surface.write({right, at.row}, area.size.columns, note,
                      open_comments > 0 ? Look{.role = Role::waiting} : Look{.dim = true});
    }
    const auto path = shortened_path(facts.path, right - at.column);
    const auto name = path.rfind('/') + 1;
    at.column += surface.write(at, right - at.column, path.substr(0, name), {.dim = true});
    surface.write(at, right - at.column, path.substr(name),
                  {.role = current ? Role::keys : Role::plain, .bold = current, .dim = facts.read && !current});
}

void draw_file_list(Surface& surface, const Document& document, Rect area, std::vector<Link>& links) {
    const int count = static_cast<int>(document.files().size());
    const int current = document.cursor().file;
    const int first = std::clamp(current - (area.size.rows - 1) / 2, 0, std::max(0, count - area.size.rows));
    for (int index = first; index < std::min(count, first + area.size.rows); ++index) {
        const Rect row{{area.origin.column, area.origin.row + index - first}, {area.size.columns, 1}};
        draw_listed_file(surface, document.files()[index], index == current, row);
        links.push_back({row, {index, 0}, true});
    }
}

// The list goes beside the diff, or else above it. Returns the room that is left.
Rect place_file_list(const Review& review, Rect body, Rect& list) {
    const auto& files = review.document.files();
    const auto [columns, rows] = body.size;
    if (!review.lists_files || files.size() < 2)
        return body;
    if (columns >= narrowest_with_list_beside) {
        list = {body.origin, {std::clamp(columns / 5, 30, 60), rows}};
        return {{list.right() + 1, body.origin.row}, {columns - list.right() - 1, rows}};
    }
    list = {body.origin, {columns, std::min<int>(std::ssize(files), rows / 4)}};
    return {{0, list.bottom()}, {columns, rows - list.size.rows}};
}

void draw_diff(Surface& surface, Review& review, Rect area, std::vector<Link>& links) {
    auto& document = review.document;
    document.set_view({area.size.columns, review.side_by_side.value_or(area.size.columns >= narrowest_side_by_side)},
                      area.size.rows);
    Rect row{area.origin, {area.size.columns, 1}};
    for (auto place : document.in_sight()) {
        // The top row always says which file this is.
        if (row.origin == area.origin && place != document.cursor() &&
            document.rows(place.file)[place.row].kind != Row::Kind::gap)
            place.row = 0;
        else
            review.note_in_sight(place);
        draw_row(surface, review, place, row);
        links.push_back({row, place});
        ++row.origin.row;
    }
}

// Returns the rows that it takes, at the bottom of the area.
int draw_comment_box(Review& review, Frame& frame, Rect area) {
    const TextBox box(review.comment_line, {area.size.columns - 3, std::max(1, area.size.rows / 3)});
    const int rows = static_cast<int>(box.rows.size()) + 1;
    const Point top{0, area.bottom() - rows};
    auto place = review.draft.place.value_or("");
    if (place.ends_with(':'))
        place.pop_back();
    const auto title = review.draft.replaces
                           ? " Your comment "
                           : formatted(" Comment on {}{} ", shortened_path(place, area.size.columns - 24),
                                       review.draft.removed ? ", removed" : "");
    frame.surface.fill({top, {area.size.columns, 1}}, "─", {.role = Role::waiting});
    frame.surface.write({2, top.row}, area.size.columns - 2, title, {.role = Role::waiting, .bold = true});
    frame.surface.write({1, top.row + 1}, 1, "❯", {.role = Role::keys, .bold = true});
    if (const auto cursor = box.draw(frame.surface, {3, top.row + 1}, area.size.columns - 3); area.contains(cursor))
        frame.cursor = cursor;
    return rows;
}

void draw_absence(Surface& surface, const Review& review, Rect area) {
    const auto text = printable(!review.failure.empty() ? review.failure
                                : !review.listing       ? "Reading…"
                                : review.since_review   ? "Nothing has changed since your last review."
                                                        : "Nothing has changed.");
    Point at{1, area.origin.row + 1};
    for (const auto row : wrap_line(text, area.size.columns - 2)) {
        surface.write(at, area.size.columns - 2, row,
                      review.failure.empty() ? Look{.dim = true} : Look{.role = Role::failed});
        ++at.row;
    }
}

void draw_all_keys(Frame& frame) {
    constexpr int key_columns = 15;
    const auto keys = all_keys(frame.model);
    const auto area = draw_popup(frame, {popup_columns, static_cast<int>(keys.size())}, "Keys of the review");
    for (int row = 0; row < std::min<int>(std::ssize(keys), area.size.rows); ++row) {
        const Point at{area.origin.column, area.origin.row + row};
        frame.surface.write(at, key_columns, keys[row].key, {.role = Role::keys, .bold = true});
        frame.surface.write({at.column + key_columns, at.row}, area.size.columns - key_columns, keys[row].meaning);
    }
}

} // namespace

std::vector<Link> draw(Review& review, Frame& frame) {
    auto& surface = frame.surface;
    // The dashboard's header stays, since it says when an agent needs the user.
    const int top = frame.screen.rows >= 12 ? 1 : 0;
    Rect body{{0, top + 1}, {frame.screen.columns, frame.hints.origin.row - top - 1}};
    std::vector<Link> links;
    if (body.empty())
        return links;
    surface.open_window({{0, top}, {body.size.columns, body.size.rows + 1}});
    draw_title(surface, review, {{0, top}, {body.size.columns, 1}});
    Rect list;
    auto diff = place_file_list(review, body, list);
    // The line takes its rows from the bottom, so that the text above it stays where it is.
    const int taken = review.input == Review::Input::comment ? draw_comment_box(review, frame, body)
                      : review.input == Review::Input::none  ? 0
                                                             : 1;
    diff.size.rows -= taken;
    if (diff.origin.column > 0) {
        list.size.rows -= taken;
        surface.fill({{list.right(), body.origin.row}, {1, list.size.rows}}, "│", {.dim = true});
    }
    if (review.document.files().empty()) {
        draw_absence(surface, review, body);
    } else if (!diff.empty()) {
        draw_diff(surface, review, diff, links);
        draw_file_list(surface, review.document, list, links);
    }
    if (review.input == Review::Input::search || review.input == Review::Input::file)
        draw_input_line(frame, review.input == Review::Input::file ? "file" : "search", review.search_line);
    if (review.shows_keys)
        draw_all_keys(frame);
    return links;
}

} // namespace muntin::ui::review
