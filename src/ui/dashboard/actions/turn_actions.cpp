#include "base/format.hpp"
#include "base/scope_exit.hpp"
#include "protocol/operations/prompts.hpp"
#include "ui/dashboard/app.hpp"
#include "ui/dashboard/views.hpp"

#include <unistd.h>

#include <algorithm>

namespace muntin::ui {
namespace {

using protocol::SessionInfo;

bool takes_prompts(const SessionInfo& session) {
    return session.agent && session.live();
}

void compose_in_editor(App& app, const Intent& intent) {
    if (intent.session)
        open_prompt(app.model, *intent.session);
    auto& line = *app.model.mode().editor(app.model);
    const auto file = app.context.home().state_folder / formatted("prompt-{}.md", ::getpid());
    const ScopeExit clean_up([&] { ::unlink(file.c_str()); });
    replace_file(file, line.text());
    app.edit_file(file);
    auto text = read_file(file, vt::largest_paste);
    line.set(text.erase(text.find_last_not_of("\r\n") + 1));
}

// Names the keys that get a refused prompt through, since the runtime's reason cannot name them.
std::string next_step(const Model& model, std::string_view session_id) {
    const auto* session = model.find(session_id);
    if (session && session->dialog)
        return formatted(" (Esc leaves this line; {} and ↑ bring its text back)", model.keys.label(action::prompt));
    if (session && session->origin == protocol::Origin::found && session->state != protocol::State::ready)
        return formatted(" (Esc, then {}, adopts it)", model.keys.label(action::adopt));
    return "";
}

void send_prompt(App& app, const Intent& intent) {
    app.in_background([&app, session = *intent.session, text = intent.text] {
        protocol::Delivery delivery;
        const auto failure = attempt([&] {
            delivery = app.call(op::Send{session.target(), text});
            delivery.check();
        });
        if (failure && delivery.outcome != protocol::Delivery::Outcome::uncertain)
            return_prompt(app.model, session, text);
        if (failure)
            throw Error(session.name + ": " + failure->what() + next_step(app.model, session.id));
        if (delivery.outcome == protocol::Delivery::Outcome::queued)
            app.model.message = {formatted("held until {} is ready", session.name)};
    });
}

class PromptMode : public Mode {
public:
    explicit PromptMode(SessionInfo session) : m_session(std::move(session)) {}

    const std::string& session_id() const { return m_session.id; }

    KeyMeaning meaning_of(Model& model, vt::KeyEvent key) override {
        if (key == enter_key && !trimmed(model.input.text()).empty())
            return {KeyEffect::send_prompt, [this, &model] {
                        model.request({action::prompt, send_prompt, m_session, model.input.take()});
                    }};
        return {KeyEffect::text, [this, &model, key] { edit(model, key); }};
    }

    Hints hints(const Model& model) const override {
        return {hint_for(tab_key, "next session"),
                model.keys.hint(action::compose, "editor"),
                {"Alt-Enter", "new line"},
                hint_for(enter_key, "send"),
                hint_for(escape_key, model.input.text().empty() ? "leave" : "clear")};
    }

    void draw(Frame& frame) override { draw_input_line(frame, m_session.name, frame.model.input); }
    LineEditor* editor(Model& model) override { return &model.input; }

private:
    void edit(Model& model, vt::KeyEvent key) {
        if (cancels(key)) {
            if (!model.input.text().empty())
                model.input.take();
            model.leave_mode();
        } else if (key.code == vt::key::tab && std::ranges::any_of(model.sessions(), takes_prompts)) {
            do
                model.move_selection(key == back_tab_key ? -1 : 1);
            while (!takes_prompts(*model.selected()));
            m_session = *model.selected();
        } else {
            edit_line(model, model.input, key);
        }
    }

    SessionInfo m_session;
};

std::string why_no_agent(const Model&, const protocol::SessionInfo& session) {
    return takes_prompts(session) ? "" : formatted("no agent is running in {}", session.name);
}

void interrupt_turn(App& app, const Intent& intent) {
    app.in_background([&app, target = intent.session->target()] { app.call(op::Interrupt{target}).check(); });
}

std::string why_not_withdraw(const Model&, const protocol::SessionInfo& session) {
    return session.held_prompts > 0 ? "" : formatted("no prompt is held for {}", session.name);
}

void withdraw_prompt(App& app, const Intent& intent) {
    app.in_background([&app, session = *intent.session] {
        const auto result = app.call(op::Withdraw{session.target()});
        if (app.model.at_list() && app.model.selected_id() == session.id)
            open_prompt(app.model, session);
        if (!return_prompt(app.model, session, result.text))
            app.model.message = {"taken back; ↑ in the input line has it"};
    });
}

} // namespace

void open_prompt(Model& model, SessionInfo session) {
    model.enter_mode(std::make_shared<PromptMode>(std::move(session)));
}

bool return_prompt(Model& model, const SessionInfo& session, const std::string& text) {
    const auto* line = model.mode_as<PromptMode>();
    const bool fits = line && line->session_id() == session.id && model.input.text().empty();
    fits ? model.input.set(text) : model.input.remember(text);
    return fits;
}

void edit_line(Model& model, LineEditor& line, vt::KeyEvent key) {
    if (!line.press(key) && model.keys.name_for(key) == action::compose)
        model.request({action::compose, compose_in_editor});
}

std::vector<Action> turn_actions() {
    constexpr auto session = Needs::reachable_session;
    // clang-format off
    return {
        {action::prompt, {{'e'}}, {"prompt: line, $EDITOR", "prompt"}, KeyEffect::open, session,
         [](Model& model) { open_prompt(model, *model.selected()); }, why_no_agent},
        {action::compose, {{'g', vt::modifier::control}}, {}, KeyEffect::act, session, compose_in_editor, why_no_agent},
        {"withdraw", {{'u'}}, {"take back a held one", "take back"},
         KeyEffect::act, session, withdraw_prompt, why_not_withdraw},
        {"interrupt", {{'i'}}, {"interrupt"}, KeyEffect::act, session, interrupt_turn, why_no_agent},
    };
    // clang-format on
}

} // namespace muntin::ui
