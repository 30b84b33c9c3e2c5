#include "ui/dashboard/modes/confirmation_box.hpp"

#include "base/text.hpp"
#include "ui/dashboard/app.hpp"
#include "ui/dashboard/views.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

std::vector<Hints> in_rows(const Hints& hints, int columns) {
    std::vector<Hints> rows(1);
    for (const auto& hint : hints) {
        rows.back().push_back(hint);
        if (rows.back().size() > 1 && width_of(rows.back()) > columns) {
            rows.back().pop_back();
            rows.push_back({hint});
        }
    }
    return rows;
}

class ConfirmationBox : public Mode {
public:
    explicit ConfirmationBox(Confirmation its_question) : asked(std::move(its_question)) {}

    KeyMeaning meaning_of(Model& model, vt::KeyEvent key) override {
        if (const auto answer = std::ranges::find(asked.answers, key, &Confirmation::Answer::key);
            answer != asked.answers.end()) {
            return {KeyEffect::act, [&model, intent = answer->intent] {
                        model.request(intent);
                        model.leave_mode();
                    }};
        }
        if (cancels(key) || key == vt::KeyEvent{'n'})
            return model.leaving();
        if (auto moved = m_scroll; moved && moved->follow(model.keys.name_for(key)))
            return {KeyEffect::view, [this, moved] { m_scroll = moved; }};
        return {KeyEffect::none, [] {}};
    }

    Hints hints(const Model&) const override {
        Hints hints;
        if (m_scroll)
            hints.push_back({"↑↓", "scroll"});
        for (const auto& answer : asked.answers)
            hints.push_back(hint_for(answer.key, answer.meaning));
        hints.push_back(hint_for(escape_key, "no"));
        return hints;
    }

    void draw(Frame& frame) override {
        constexpr int widest = 100;
        int columns = std::max(popup_columns, width_of(hints(frame.model)));
        for (const auto& line : asked.lines)
            columns = std::max(columns, printed_width(line.text));
        columns = std::clamp(frame.screen.columns - 4, 1, std::min(columns, widest));
        std::vector<Confirmation::Line> rows;
        for (const auto& [text, look] : asked.lines) {
            const auto safe = printable(text);
            for (const auto row : safe.empty() ? std::vector<std::string_view>(1) : wrap_line(safe, columns))
                rows.push_back({std::string(row), look});
        }

        const int count = static_cast<int>(rows.size());
        const auto key_rows = in_rows(hints(frame.model), columns);
        const int key_count = static_cast<int>(key_rows.size());
        const auto area = draw_popup(frame, {columns, count + 1 + key_count}, asked.title);
        const int room = std::max(1, area.size.rows - 1 - key_count);
        const int first = std::clamp(m_scroll.value_or(Scroll()).first_row, 0, std::max(0, count - room));
        m_scroll = room < count ? std::optional(Scroll{first, room}) : std::nullopt;
        for (int index = first; index < std::min(count, first + room); ++index)
            frame.surface.write({area.origin.column, area.origin.row + index - first}, area.size.columns,
                                rows[index].text, rows[index].look);
        // A message may take the hint line, and the answers must be in sight whenever they are taken.
        for (int index = 0; index < std::min(key_count, area.size.rows - room - 1); ++index)
            draw_keys(frame.surface, {{area.origin.column, area.origin.row + room + 1 + index}, {area.size.columns, 1}},
                      key_rows[index]);
    }

    Scroll* scroll() override { return m_scroll ? &*m_scroll : nullptr; }

    Confirmation asked;

private:
    // There is none while all the lines fit.
    std::optional<Scroll> m_scroll;
};

} // namespace

std::shared_ptr<Mode> confirmation_box(Confirmation question) {
    return std::make_shared<ConfirmationBox>(std::move(question));
}

void ask(App& app, std::string title, std::function<Confirmation()> prepare) {
    const auto box = std::make_shared<ConfirmationBox>(Confirmation{std::move(title), {{"looking…", {.dim = true}}}});
    app.model.enter_mode(box);
    app.in_background([opened = std::weak_ptr(box), prepare = std::move(prepare)] {
        Confirmation question;
        const auto failure = attempt([&] { question = prepare(); });
        const auto still_open = opened.lock();
        if (!still_open)
            return;
        if (failure)
            question.lines = {{failure->what(), {.role = Role::failed}}};
        question.title = still_open->asked.title;
        still_open->asked = std::move(question);
    });
}

void offer(App& app, Confirmation question, std::optional<protocol::SessionInfo> about) {
    app.in_background([&app, question = std::move(question), about = std::move(about)] {
        auto& model = app.model;
        app.drawn.wait_until(
            [&] { return model.at_list() && !app.handoff && !model.waiting_key() && !model.lock_reason(); });
        if (const auto* now = about ? model.find(about->id) : nullptr;
            about && (!now || now->state == protocol::State::busy))
            return;
        model.enter_mode(confirmation_box(question));
    });
}

} // namespace muntin::ui
