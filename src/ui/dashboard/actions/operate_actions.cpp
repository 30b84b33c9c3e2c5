#include "base/format.hpp"
#include "base/home_folder.hpp"
#include "client/documents.hpp"
#include "protocol/operations/automation.hpp"
#include "ui/appearance.hpp"
#include "ui/dashboard/app.hpp"
#include "ui/dashboard/modes/confirmation_box.hpp"

namespace muntin::ui {
namespace {

void reload_config(App& app, const Intent& = {}) {
    const auto failure = attempt([&] {
        // The keys are tried first, since a mistake in them must keep the whole of the old config too.
        check_appearance(app.context.config_from(app.context.options().config_file, "."));
        app.context.reload_config();
    });
    if (failure)
        throw Error(formatted("{} (the last good config stays)", short_path(failure->what())));
    app.model.message = {"the config is reloaded"};
    app.apply_config();
}

void edit_and_reload(App& app, const Path& file) {
    const auto config = std::filesystem::absolute(app.context.config_file());
    const bool is_config = std::filesystem::absolute(file) == config;
    if (is_config)
        std::filesystem::create_directories(config.parent_path());
    app.edit_file(file);
    if (is_config)
        reload_config(app);
}

// Opens the only file that suits the selection, or a picker if there are more.
void offer_files(App& app, const Intent& intent) {
    const auto* session = app.model.selected();
    if (session && session->dialog && session->dialog->file)
        return app.edit_file(*session->dialog->file);

    std::vector<Picker::Choice> choices;
    const auto offer = [&](const Path& file, std::string detail) {
        choices.push_back({short_path(std::filesystem::absolute(file)), std::move(detail)});
    };
    if (session && !session->remote && app.model.tab_of(*session).name == tab::files) {
        for (const auto& file : client::documents_of(*session, app.context.catalog()))
            offer(file, "");
    }
    offer(app.context.config_file(), "config");
    // A config that cannot be read is the very one that needs editing.
    if_possible([&] {
        for (const auto& profile : app.context.config().profiles) {
            for (const auto& file : profile.files)
                offer(file, profile.name);
        }
    });
    if (choices.size() == 1)
        return edit_and_reload(app, app.context.config_file());
    const auto edit = [](App& same, const Intent& picked) { edit_and_reload(same, expanded_path(picked.text)); };
    open_picker(app.model, {"Edit", std::move(choices), KeyEffect::choose, {intent.name, edit}});
}

std::string why_not_yolo(const Model&, const protocol::SessionInfo& session) {
    return session.live() ? "" : formatted("{} has ended", session.name);
}

std::string confirm_yolo(const Model& model) {
    const auto& session = *model.selected();
    return session.yolo ? formatted("Turn yolo off for {}?", session.name)
                        : formatted("Yolo for {}: allow its work inside the workspace?", session.name);
}

void toggle_yolo(App& app, const Intent& intent) {
    app.in_background([&app, session = *intent.session] {
        session.yolo ? app.call(op::YoloStop{session.target()}) : app.call(op::YoloStart{session.target()});
    });
}

void suspend_dashboard(App& app, const Intent&) {
    app.compositor.clear();
    app.display.suspend();
}

template <App::Exit how>
void exit_by(App& app, const Intent&) {
    app.exit = how;
}

void quit_or_ask(App& app, const Intent& intent) {
    if (app.model.landings.empty())
        return exit_by<App::Exit::quit>(app, intent);
    app.model.enter_mode(confirmation_box(
        {"Quit?",
         {{"A landing that is still under way goes on in the background, and an alert tells you how it ended."}},
         {{{'y'}, "quit", {action::quit, exit_by<App::Exit::quit>}},
          {{'x'}, "quit and cancel the landing", {action::quit, exit_by<App::Exit::quit_and_cancel>}}}}));
}

} // namespace

// clang-format off
std::vector<Action> operate_actions() {
    return {
        {action::edit, {{'p'}}, {.help = "edit the config or a file", .palette_only = true},
         KeyEffect::act, Needs::nothing, offer_files},
        {"reload", {{'R'}}, {.help = "reload the config", .palette_only = true},
         KeyEffect::act, Needs::nothing, reload_config},
        {"yolo", {{'y'}}, {"yolo on or off"},
         KeyEffect::open, Needs::reachable_session, toggle_yolo, why_not_yolo, confirm_yolo},
    };
}

std::vector<Action> leave_actions() {
    using vt::modifier::control;
    return {
        {"suspend", {{'z', control}}, {.help = "suspend the dashboard", .palette_only = true},
         KeyEffect::act, Needs::nothing, suspend_dashboard},
        {action::quit, {{'q'}, {'c', control}}, {"quit; sessions go on", "quit"},
         KeyEffect::act, Needs::nothing, quit_or_ask},
        {"close_all", {{'Q'}}, {.help = "close all and quit", .palette_only = true},
         KeyEffect::open, Needs::nothing, exit_by<App::Exit::close_all>,
         nullptr, [](const Model&) { return std::string("Close every session and quit?"); }},
    };
}
// clang-format on

} // namespace muntin::ui
