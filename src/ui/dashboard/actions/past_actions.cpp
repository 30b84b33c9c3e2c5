#include "ui/dashboard/actions/past_actions.hpp"

#include "base/format.hpp"
#include "client/new_task.hpp"
#include "client/resume.hpp"
#include "protocol/operations/viewing.hpp"
#include "ui/dashboard/app.hpp"

namespace muntin::ui {
namespace {

using protocol::SessionInfo;

std::string own_profile_of(const SessionInfo& session) {
    return session.profile.value_or(session.kind());
}

void fork_as_picked(App& app, const Intent& picked) {
    const auto& session = picked.session.value();
    const bool plain = picked.text == own_profile_of(session) && session.origin == protocol::Origin::hosted;
    app.in_background([&app, session, profile = plain ? std::nullopt : std::optional(picked.text)] {
        app.model.add_started(client::fork_session(app.context, session, std::nullopt, profile));
    });
}

} // namespace

std::string why_not_resume_all(const Model& model, const SessionInfo&) {
    return std::ranges::any_of(model.sessions(), &SessionInfo::interrupted) ? "" : "no session was ended by a restart";
}

void resume_interrupted(App& app, const Intent&) {
    app.model.message = {"resuming…"};
    // In its turn, so that a second press finds nothing left to do.
    app.in_background_alone([&app] {
        int count = 0;
        std::vector<std::string> cut_off;
        client::resume_all(app.context, app.call(op::FindAll()), [&](const SessionInfo& session, int) {
            ++count;
            if (session.cut_off)
                cut_off.push_back(session.name);
        });
        const auto advice = formatted("; a turn that was cut off needs a prompt to go on: {}", join(cut_off, ", "));
        app.model.message = {formatted("resumed {}{}", count, cut_off.empty() ? "" : advice)};
    });
}

void offer_to_resume(Model& model) {
    const auto count = std::ranges::count_if(model.sessions(), &SessionInfo::interrupted);
    if (count > 0 && !model.message)
        model.message = {formatted("{} cut off by a restart; {} resumes {}",
                                   count == 1 ? "1 session was" : formatted("{} sessions were", count),
                                   model.keys.label(resume_all_action), count == 1 ? "it" : "them all")};
}

void offer_forks(App& app, const Intent& intent) {
    const auto profiles = client::task_profiles(app.context.config(), app.context.catalog());
    open_fork_picker(app.model, intent.session.value(), profiles);
}

void open_fork_picker(Model& model, const SessionInfo& session, const std::vector<std::string>& profiles) {
    std::vector<Picker::Choice> choices{{own_profile_of(session), "copy the conversation"}};
    for (const auto& profile : profiles) {
        if (profile != choices.front().name)
            choices.push_back({profile, "hand the work over"});
    }
    // This starts an agent, so the Enter that ends a sentence must not do it.
    open_picker(
        model,
        {"Fork " + session.name, std::move(choices), KeyEffect::send_answer, {"fork", fork_as_picked, session}, true});
}

} // namespace muntin::ui
