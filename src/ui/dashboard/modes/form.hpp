#pragma once

#include "base/error.hpp"
#include "ui/dashboard/mode.hpp"

#include <deque>

namespace muntin::ui {

// A popup with labelled lines. A form derives from this, adds its fields and says what Enter does.
class Form : public Mode, public std::enable_shared_from_this<Form> {
public:
    KeyMeaning meaning_of(Model& model, vt::KeyEvent key) override;
    Hints hints(const Model& model) const override;
    void draw(Frame& frame) override;
    LineEditor* editor(Model&) override { return m_submitted ? nullptr : &m_fields.at(m_current).line; }

    // Closes the form once its work is done, or lets the user change it if that has failed.
    void finish(Model& model, const std::optional<Error>& failure = std::nullopt);

protected:
    struct Field {
        std::string_view label;
        // An empty field shows what it stands for.
        std::string placeholder;
        LineEditor line;

        // Returns nothing for a field that is empty.
        std::optional<std::string> value() const;
    };

    // What Enter does, what shows meanwhile, and what is said if the form is left by then.
    struct Words {
        std::string_view submit, working, abandoned;
    };

    Form(std::string title, Words words, bool warns_of_queue)
        : m_title(std::move(title)), m_words(words), m_warns_of_queue(warns_of_queue) {}

    const Field& add_field(std::string_view label, std::string placeholder);
    // Begins the work. `finish` must follow, unless the user has left the form by then.
    virtual void submit(App& app) = 0;

private:
    void press(Model& model, vt::KeyEvent key);

    std::string m_title;
    Words m_words;
    bool m_warns_of_queue;
    std::deque<Field> m_fields;
    std::size_t m_current = 0;
    std::string m_error;
    bool m_submitted = false;
    // The user has gone on typing since the form was submitted.
    bool m_typed_ahead = false;
};

} // namespace muntin::ui
