#include "base/format.hpp"
#include "client/layouts.hpp"
#include "client/show.hpp"
#include "ui/dashboard/app.hpp"

namespace muntin::ui {
namespace {

using protocol::SessionInfo;

std::string why_not_open(const Model&, const SessionInfo& session) {
    if (!session.live())
        return formatted("{} has ended, so there is nothing to open", session.name);
    return session.queued() ? formatted("{} is queued, so there is nothing to open yet", session.name) : "";
}

void open_multiplexer_pane(App& app, const SessionInfo& session) {
    app.in_background_alone([&app, target = session.target()] {
        const bool popup = app.context.detection().over_it;
        const auto placement = app.model.sidebar ? adapters::Placement::tab : client::roomy_placement(app.context);
        const bool goes_there = popup || placement == adapters::Placement::tab;
        const auto shown =
            client::show_in_pane(app.context, target, {.placement = placement, .take_focus = goes_there});
        // A popup would cover the pane that the user has gone to.
        if (popup)
            app.exit = App::Exit::quit;
        else if (!goes_there && shown.opened && shown.session.pane)
            app.model.message = {formatted("{} is in pane {}; {} again goes there", shown.session.name,
                                           shown.session.pane->id, app.model.keys.label(action::split))};
    });
}

void hand_off(App& app, const Intent& intent) {
    if (intent.session->origin != protocol::Origin::hosted || (app.model.sidebar && !app.plain_terminal))
        return open_multiplexer_pane(app, *intent.session);
    app.begin_handoff(*intent.session);
}

void open_built_in(App& app, const Intent& intent) {
    if (intent.session->origin != protocol::Origin::hosted || app.model.sidebar)
        return hand_off(app, intent);
    app.model.enter_pane();
}

void open_split(App& app, const Intent& intent) {
    if (!app.plain_terminal)
        return open_multiplexer_pane(app, *intent.session);
    const bool too_narrow = app.compositor.arrangement().pane_size.columns < protocol::smallest_automatic_size.columns;
    too_narrow ? hand_off(app, intent) : open_built_in(app, intent);
}

void offer_layouts(App& app, const Intent& intent) {
    std::vector<Picker::Choice> choices;
    for (const auto& layout : app.context.config().layouts) {
        std::vector<std::string> names;
        for (const auto& leaf : layout.leaves)
            names.push_back(leaf.session.empty() ? "dashboard" : leaf.session);
        choices.push_back({layout.name, join(names, ", ")});
    }
    for (const auto name : client::built_in_layouts) {
        if (!client::saved_layout(app.context, name))
            choices.push_back({std::string(name), "all live sessions"});
    }
    const auto open = [](App& same, const Intent& picked) { open_layout(same, picked.text); };
    open_picker(app.model, {"Layout", std::move(choices), KeyEffect::choose, {intent.name, open}});
}

} // namespace

void open_layout(App& app, const std::string& name) {
    app.in_background_alone([&app, name] {
        if (app.context.here()) {
            if (auto built = client::build_layout(app.context, name, app.folder, false); !built.remark.empty())
                app.model.message = {std::move(built.remark)};
            else if (app.context.detection().over_it)
                app.exit = App::Exit::quit;
            return;
        }
        // The layout is copied, since the config may be reloaded while its sessions start.
        const auto* saved = client::saved_layout(app.context, name);
        auto layout = saved ? *saved : config::SavedLayout{name};
        if (!layout.leaves.empty()) {
            client::start_sessions(app.context, layout, app.folder);
            app.model.set_sessions(app.call(op::FindAll()));
        }
        app.model.tile(std::move(layout));
    });
}

std::vector<Action> open_actions() {
    // clang-format off
    return {
        // In a plain terminal the key that splits does just what the first of these does.
        {action::pane, {{vt::key::right}}, {"in the built-in pane", "type", "", {}, "open in the built-in pane"},
         KeyEffect::hand_over, Needs::reachable_session, open_built_in, why_not_open},
        {action::handoff, {enter_key}, {.help = "in the whole terminal", .hint = "full screen", .title = "open in the whole terminal"},
         KeyEffect::hand_over, Needs::reachable_session, hand_off, why_not_open},
        {action::split, {{'v'}},
         {"in a multiplexer pane", "split", "type", {"Ctrl-Q", "back to the list"}, "open in a multiplexer pane"},
         KeyEffect::hand_over, Needs::reachable_session, open_split, why_not_open},
        {"layout", {{'L'}}, {.help = "open a layout", .palette_only = true}, KeyEffect::open, Needs::nothing, offer_layouts},
    };
    // clang-format on
}

} // namespace muntin::ui
