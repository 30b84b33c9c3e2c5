#pragma once

#include "agents/report.hpp"
#include "base/geometry.hpp"
#include "bridge/rows.hpp"
#include "ui/dashboard/line_editor.hpp"

namespace muntin::bridge {

// A permission, plan, question or trust dialog, as the bridge draws it and a person fills it in.
class Form {
public:
    explicit Form(agents::Dialog dialog);

    agents::DialogKind kind() const { return m_dialog.kind; }
    // The answer, once this event completes it.
    std::optional<agents::HookAnswer> take(const vt::InputEvent& event);
    Rows draw(Size size);

private:
    struct Choice {
        enum class Kind { yes, no, option, field, submit };
        Kind kind = Kind::option;
        AgentText label;
        AgentText description;
        bool ticked = false;
    };

    bool asks() const { return !m_dialog.questions.empty(); }
    bool has_boxes() const { return asks() && m_dialog.questions[m_answers.size()].multi_select; }
    void open_page();
    std::optional<agents::HookAnswer> press(vt::KeyEvent key);
    std::optional<agents::HookAnswer> choose(std::size_t index);
    std::optional<agents::HookAnswer> finish_page(std::vector<std::string> chosen);
    std::string heading() const;
    Rows choice_rows(int columns, bool described) const;
    Rows body_rows(Size size);

    agents::Dialog m_dialog;
    std::vector<std::vector<std::string>> m_answers;
    std::vector<Choice> m_choices;
    std::size_t m_selected = 0;
    ui::LineEditor m_field;
    int m_first_row = 0;
    int m_page_height = 1;
    bool m_subject_seen = false;
};

} // namespace muntin::bridge
