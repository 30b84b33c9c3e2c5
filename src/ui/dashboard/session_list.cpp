#include "base/format.hpp"
#include "ui/dashboard/views.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <climits>

namespace muntin::ui {
namespace {

using protocol::Remarks;
using protocol::SessionInfo;

// Less of a sentence than this tells nothing.
constexpr int shortest_sentence = 14;
constexpr int age_columns = 3;
// This is as wide as "needs you". It is fixed, so that no change of state moves the other rows' text.
constexpr int state_columns = 9;

int width_in_row(const Remarks& remarks) {
    return printed_width(joined(remarks, " "));
}

// Returns those of a session's notes that fit, with a space. The first is cut rather than lost, if it is a warning.
Remarks notes_within(const SessionInfo& session, int room, int room_for_warnings) {
    auto notes = notes_on(session);
    const auto is_warning = [&] { return notes.back().tone != protocol::Tone::plain; };
    while (!notes.empty() && width_in_row(notes) >= (is_warning() ? room_for_warnings : room) &&
           (!is_warning() || notes.size() > 1))
        notes.pop_back();
    return notes;
}

// The names of rivals in a race differ only at the end, so they lose words at the start.
std::string name_within(const SessionInfo& session, int columns) {
    auto name = shown_name(session);
    while (session.race && printed_width(name) > columns && contains(name, "-") &&
           printed_width(name.substr(name.find('-'))) > printed_width(profile_words(session)))
        name = "…" + name.substr(name.find('-') + 1);
    return name;
}

// One line of a row, which is filled from both ends. Each piece is followed by a space.
class RowLine {
public:
    RowLine(Surface& surface, Rect area, int line, bool lit)
        : m_surface(surface), m_row(area.origin.row + line), m_left(area.origin.column), m_right(area.right() - 1),
          m_lit(lit) {}

    int room() const { return m_right - m_left; }
    void skip(int columns) { m_left += columns; }

    // The text takes at least `columns`, and is cut at `most`.
    void left(std::string_view text, Look look, int columns = 0, int most = INT_MAX) {
        const int used = m_surface.write({m_left, m_row}, std::min(room(), most), text, lit(look));
        m_left += std::max(used, columns) + 1;
    }

    void right(std::string_view text, Look look, int columns = 0) {
        const int width = std::min(printed_width(text), room());
        if (std::max(width, columns) <= 0)
            return;
        m_surface.write({m_right - width, m_row}, width, text, lit(look));
        m_right -= std::max(width, columns) + 1;
    }

    void right(const Remarks& remarks, int columns = 0) {
        const int end = m_right - (columns > 0 ? columns + 1 : 0);
        for (auto remark = remarks.rbegin(); remark != remarks.rend(); ++remark)
            right(remark->text, look_of(remark->tone));
        m_right = std::min(m_right, end);
    }

private:
    Look lit(Look look) const { return m_lit ? Look{.bold = look.bold, .inverse = true} : look; }

    Surface& m_surface;
    int m_row;
    int m_left;
    int m_right;
    bool m_lit;
};

// The rows in sight share these, so that their facts line up.
struct ListColumns {
    int name = 0;
    int changes = 0;
    // Profiles are shown only where they differ. With little room, the commonest is left out.
    int profile = 0;
    std::string usual_profile;
};

ListColumns columns_for(const Arrangement& arrangement) {
    ListColumns columns;
    std::map<std::string, int> profiles;
    for (const auto& row : arrangement.rows) {
        if (row.kind != Arrangement::ListRow::Kind::session)
            continue;
        const auto& session = *row.session;
        columns.name = std::max(columns.name, printed_width(shown_name(session)) + (session.queued() ? 1 : 0));
        columns.changes = std::max(columns.changes, width_in_row(changes_in(session)));
        if (session.agent) {
            columns.profile = std::max(columns.profile, printed_width(profile_words(session)));
            ++profiles[profile_words(session)];
        }
    }
    columns.name = std::min(columns.name, std::max(8, arrangement.list.size.columns * 3 / 8));
    if (profiles.size() < 2)
        columns.profile = 0;
    else
        columns.usual_profile =
            std::ranges::max_element(profiles, {}, [](const auto& each) { return each.second; })->first;
    return columns;
}

// A task that was named after its prompt says by its name what it is about.
bool name_tells_task(const SessionInfo& session) {
    const auto words = split(session.name, '-');
    return std::ranges::all_of(words, [&](std::string_view word) {
        return word.size() < 3 ? words.size() > 1 : boost::icontains(session.title.unescaped(), word);
    });
}

class RowPainter {
public:
    RowPainter(Surface& surface, const Model& model, const Arrangement& arrangement)
        : m_surface(surface), m_model(model), m_narrow(arrangement.narrow), m_columns(columns_for(arrangement)) {}

    void draw_request(const SessionInfo& session, Rect area) const {
        // A session is selected in its own row.
        auto line = begin(session, area, session.origin == protocol::Origin::filed);
        line.right(age_text(session), {.dim = true}, age_columns);
        line.left(name_within(session, line.room() / 2), {.bold = true}, 0, line.room() / 2);
        line.skip(1);
        line.left(doing_words(session), {.role = Role::waiting});
    }

    void draw_session(const SessionInfo& session, Rect area) const {
        auto line = begin(session, area, true);
        if (m_narrow)
            line.left(name_within(session, line.room()), name_look(session));
        else if (area.size.rows == 1)
            draw_one_line(session, line);
        else
            draw_two_lines(session, line, RowLine(m_surface, area, 1, is_lit(session)));
    }

private:
    // The pointer or mark, the number and the glyph stand before the name.
    static constexpr int gutter = 5;

    bool is_lit(const SessionInfo& session) const { return &session == m_model.selected() && !m_model.in_pane(); }

    std::string age_text(const SessionInfo& session) const {
        return age_of(session, m_model.wall_time).value_or(protocol::Age()).text;
    }

    RowLine begin(const SessionInfo& session, Rect area, bool own_row) const {
        const bool lit = own_row && is_lit(session);
        m_surface.fill(area, " ", {.inverse = lit});
        RowLine line(m_surface, area, 0, lit);
        if (own_row && m_model.is_marked(session))
            line.left("■", {.role = Role::keys, .bold = true});
        else
            line.left(own_row && &session == m_model.selected() ? "▸" : " ", {.bold = true});
        line.skip(-1);
        const auto position = own_row ? m_model.numbers.position_of(session) : std::nullopt;
        if (!m_narrow)
            line.left(position ? std::to_string(*position + 1) : " ", {.dim = true});
        line.left(glyph_of(session), {.role = role_of(session), .bold = true});
        return line;
    }

    static Look name_look(const SessionInfo& session) { return {.bold = session.live(), .dim = !session.live()}; }

    void draw_state(RowLine& line, const SessionInfo& session, int columns = 0) const {
        const bool news = session.unread > 0 && !needs_user(session);
        line.left(
            m_model.landings.contains(session.session_id) ? "landing" : state_words(session) + (news ? " •" : ""),
            {.role = role_of(session), .bold = news || needs_user(session), .dim = role_of(session) == Role::ended},
            columns);
    }

    // Draws a session's age, changes and notes at the end of a line, leaving `kept` columns of it. A warning comes
    // before the other facts, and a lesser note after them.
    void draw_facts(RowLine& line, const SessionInfo& session, int kept, bool with_notes) const {
        const auto changes = changes_in(session);
        const int room = line.room() - kept;
        const auto notes =
            with_notes ? notes_within(session, room - age_columns - m_columns.changes - 2, room) : Remarks();
        const auto fits = [&](int columns) {
            return line.room() - kept - (notes.empty() ? 0 : width_in_row(notes) + 1) >= columns;
        };
        if (fits(age_columns))
            line.right(age_text(session), {.dim = true}, age_columns);
        if (fits(width_in_row(changes)))
            line.right(changes, fits(m_columns.changes + shortest_sentence) && with_notes ? m_columns.changes : 0);
        line.right(notes);
    }

    void draw_profile(RowLine& line, const SessionInfo& session, bool on_every_row) const {
        const auto profile = profile_words(session);
        if (m_columns.profile > 0 && session.agent && (on_every_row || profile != m_columns.usual_profile))
            line.right(profile, {.dim = true}, on_every_row ? m_columns.profile : 0);
    }

    // Draws what it is doing, after its task unless that is told elsewhere.
    void draw_doing(RowLine& line, const SessionInfo& session, bool task_shown) const {
        const auto task = task_shown ? "" : task_words(session);
        const auto landing = m_model.landings.find(session.session_id);
        const auto doing = landing == m_model.landings.end() ? doing_words(session) : landing->second;
        // What it asks is in the inbox too, so the task matters more here.
        const bool task_first = !task.empty() && (doing.empty() || session.dialog || !name_tells_task(session));
        const auto text = !task_first ? doing : doing.empty() ? task : task + " · " + doing;
        if (line.room() >= std::min(printed_width(text), shortest_sentence / 2))
            line.left(text, {.dim = task_shown || !session.live()});
    }

    void draw_one_line(const SessionInfo& session, RowLine& line) const {
        const int name_columns = m_columns.name - (session.queued() ? 1 : 0);
        line.left(name_within(session, name_columns), name_look(session), name_columns, name_columns);
        const bool roomy = line.room() >= state_columns + 2 * shortest_sentence;
        draw_state(line, session, roomy ? state_columns : 0);
        draw_facts(line, session, 0, true);
        if (line.room() >= m_columns.profile + 2 * shortest_sentence)
            draw_profile(line, session, false);
        if (roomy)
            draw_doing(line, session, false);
    }

    void draw_two_lines(const SessionInfo& session, RowLine& first, RowLine second) const {
        second.skip(gutter);
        // A wide list has the task beside the name, and so moves the notes down.
        const bool wide = second.room() >= 3 * shortest_sentence;
        const auto name = shown_name(session);
        draw_facts(first, session, std::min(printed_width(name), m_columns.name) + 1, !wide);
        first.left(name_within(session, first.room()), name_look(session));
        first.skip(1);
        const auto task = task_words(session);
        const bool task_shown = !task.empty() && first.room() >= std::min(printed_width(task), shortest_sentence + 4);
        if (task_shown)
            first.left(task, {.dim = !session.live()});

        draw_state(second, session, wide ? state_columns + 1 : 0);
        second.skip(wide ? 0 : 1);
        if (second.room() >= m_columns.profile + shortest_sentence)
            draw_profile(second, session, wide);
        if (wide)
            second.right(notes_within(session, second.room() - shortest_sentence, second.room()));
        draw_doing(second, session, task_shown);
    }

    Surface& m_surface;
    const Model& m_model;
    bool m_narrow;
    ListColumns m_columns;
};

void draw_heading(Surface& surface, Rect area, std::string_view text, Look look) {
    const auto [left, line] = area.origin;
    surface.fill({{left + 1, line}, {area.size.columns - 2, 1}}, "─", {.role = look.role, .dim = true});
    if (!text.empty())
        surface.write({left + 2, line}, area.size.columns - 3, formatted(" {} ", text), look);
}

} // namespace

std::optional<std::int64_t> next_change_of_age(const Model& model, const Arrangement& arrangement) {
    std::optional<std::int64_t> next;
    for (const auto& row : arrangement.rows) {
        if (const auto age = row.session && !arrangement.narrow ? age_of(*row.session, model.wall_time) : std::nullopt)
            next = std::min(next.value_or(INT64_MAX), age->changes_at);
    }
    return next;
}

void draw_session_list(Surface& surface, const Model& model, const Arrangement& arrangement) {
    using Kind = Arrangement::ListRow::Kind;
    const RowPainter painter(surface, model, arrangement);
    for (const auto& [kind, session, text, area] : arrangement.rows) {
        switch (kind) {
        case Kind::inbox:
            if (text.empty())
                draw_heading(surface, area, "no requests", {.dim = true});
            else
                draw_heading(surface, area, text, {.role = Role::waiting, .bold = true});
            break;
        case Kind::request: painter.draw_request(*session, area); break;
        case Kind::project: draw_heading(surface, area, text, {.bold = true}); break;
        case Kind::session: painter.draw_session(*session, area); break;
        case Kind::more:
            surface.write({area.origin.column + 3, area.origin.row}, area.size.columns - 3, text, {.dim = true});
            break;
        }
    }
    if (model.sessions().empty() && !arrangement.list.empty())
        surface.write(arrangement.list.origin, arrangement.list.size.columns, " No sessions yet", {.dim = true});
}

} // namespace muntin::ui
