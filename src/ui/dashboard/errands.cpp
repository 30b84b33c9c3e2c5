#include "ui/dashboard/errands.hpp"

#include "base/format.hpp"
#include "base/home_folder.hpp"
#include "base/text.hpp"
#include "client/layouts.hpp"
#include "client/left_behind.hpp"
#include "client/new_session.hpp"
#include "client/show.hpp"
#include "protocol/delivery.hpp"
#include "ui/dashboard/pages.hpp"

namespace muntin::ui {

using protocol::SessionInfo;

namespace {

// The keys that get a refused prompt through, since the runtime's reason cannot name them.
std::string way_on(const Model& model, std::string_view session_id) {
    const auto* session = model.find(session_id);
    if (session && session->dialog)
        return formatted(" (Esc leaves this line; {} and ↑ bring its text back)", model.keys.label(Action::input));
    if (session && session->origin == protocol::Origin::found && session->state != protocol::State::ready)
        return formatted(" (Esc, then {}, adopts it)", model.keys.label(Action::adopt));
    return "";
}

} // namespace

void Errands::offer_profiles() {
    std::vector<Picker::Choice> choices;
    for (const auto& profile : m_context.config().profiles)
        choices.push_back({profile.name, join(profile.command, " ")});
    m_model.mode = mode::Picking{Action::create, Picker(std::move(choices))};
}

void Errands::offer_layouts() {
    std::vector<Picker::Choice> choices;
    for (const auto& layout : m_context.config().layouts) {
        std::vector<std::string> names;
        for (const auto& leaf : layout.leaves)
            names.push_back(leaf.session.empty() ? "dashboard" : leaf.session);
        choices.push_back({layout.name, join(names, ", ")});
    }
    for (const auto name : client::built_in_layouts) {
        if (!client::saved_layout(m_context, name))
            choices.push_back({std::string(name), "all live sessions"});
    }
    m_model.mode = mode::Picking{Action::layout, Picker(std::move(choices))};
}

void Errands::offer_form(const std::string& profile) {
    const auto folder = m_context.config().profile(profile, m_context.catalog()).folder.value_or(m_folder);
    m_model.start_creating(profile, short_path(std::filesystem::weakly_canonical(std::filesystem::absolute(folder))));
}

void Errands::create(const CreateForm& form, Size size, const std::vector<vt::PaletteEntry>& palette) {
    client::SessionWish wish{.name = form.name(),
                             .profile = form.profile,
                             .default_folder = m_folder,
                             .first_size = size,
                             .palette = palette,
                             .worktree = form.worktree()};
    const bool remote = client::names_a_remote(m_context, wish.name.value_or(""));
    if (const auto folder = form.folder())
        wish.folder = remote ? Path(*folder) : m_folder / expanded_path(*folder);
    const auto start = [this, wish, number = ++m_starts] {
        SessionInfo session;
        const auto failure = attempt([&] { session = client::new_session(m_context, wish); });
        auto* creating = std::get_if<mode::Creating>(&m_model.mode);
        if (number != m_starts || !creating) {
            if (!failure)
                end(Action::remove, session);
        } else if (failure) {
            creating->form.starting = false;
            creating->form.error = failure->what();
        } else {
            m_model.finish_creating();
            m_model.welcome(session);
        }
        m_on_done();
    };
    // Another machine goes on whatever becomes of our task, so there the session is awaited and then removed.
    if (remote)
        m_tasks.start(start);
    else
        m_start = Task(start);
}

void Errands::cancel_start() {
    ++m_starts;
    m_start = {};
    m_model.message = {"the start was cancelled"};
}

void Errands::lay_out(const std::string& name) {
    run_alone([this, name] {
        if (m_context.here()) {
            if (auto built = client::build_layout(m_context, name, m_folder, false); !built.remark.empty())
                m_model.message = {std::move(built.remark)};
            else if (m_context.detection().over_it)
                m_on_in_the_way();
            return;
        }
        // A copy, since the config may be reloaded while its sessions start.
        const auto* saved = client::saved_layout(m_context, name);
        auto layout = saved ? *saved : config::SavedLayout{name};
        if (!layout.leaves.empty()) {
            client::start_sessions(m_context, layout, m_folder);
            m_model.set_sessions(protocol::sessions_from(m_context.runtime().call("list").as_array()));
        }
        m_model.tile(std::move(layout));
    });
}

void Errands::show_in_pane(const SessionInfo& session, Size terminal) {
    // Side by side for as long as each half is wide enough for an agent, or the other way would be worse.
    const bool beside = terminal.columns >= 160 || terminal.columns >= 2 * terminal.rows;
    const auto placement = beside ? adapters::Placement::right : adapters::Placement::below;
    run_alone([this, placement, target = session.target()] {
        const bool popup = m_context.detection().over_it;
        const auto shown =
            client::show_in_pane(m_context, protocol::to_json(target), {.placement = placement, .take_focus = popup});
        if (popup)
            m_on_in_the_way();
        else if (shown.opened && shown.session.pane)
            m_model.message = {formatted("{} is in pane {}; {} again goes there", shown.session.name,
                                         shown.session.pane->id, m_model.keys.label(Action::split))};
    });
}

void Errands::end(Action action, const SessionInfo& session) {
    std::string_view operation = action == Action::archive ? "archive" : "remove";
    if (session.live() && session.origin == protocol::Origin::adopted)
        operation = "release";
    else if (action == Action::cancel)
        operation = "cancel";
    const Message progress{formatted("stopping {}…", session.name)};
    if (session.live() && !session.queued())
        m_model.message = progress;
    run([this, operation, progress, name = session.name] {
        const auto result = m_context.runtime().call(operation, {{"target", name}}, Duration::max());
        auto remark = operation == "release" ? client::unsent_prompts(result) : client::kept_worktree(result);
        if (operation == "archive")
            remark = formatted("archived; `muntin resume {}` brings it back", name);
        if (!remark.empty())
            m_model.message = {std::move(remark)};
        else if (m_model.message && m_model.message->text == progress.text)
            m_model.message.reset();
    });
}

void Errands::resume(const SessionInfo& session) {
    run([this, session] { client::resume_session(m_context, session); });
}

void Errands::adopt(const SessionInfo& session) {
    run([this, session] {
        const auto adopted = protocol::session_from(m_context.runtime().call("adopt", {{"target", session.target()}}));
        m_model.welcome(adopted);
        m_model.message = {
            formatted("{} is now {}; {} releases it", session.name, adopted.name, m_model.keys.label(Action::archive))};
    });
}

void Errands::toggle_yolo(const SessionInfo& session) {
    run([this, session] {
        m_context.runtime().call(session.yolo ? "yolo-stop" : "yolo-start", {{"target", session.target()}});
    });
}

void Errands::fork(const SessionInfo& session) {
    run([this, session] { m_model.welcome(client::fork_session(m_context, session, std::nullopt)); });
}

void Errands::send(const SessionInfo& session, const std::string& text) {
    run([this, session, text] {
        protocol::Delivery delivery;
        const auto failure = attempt([&] {
            delivery = protocol::delivery_from(
                m_context.runtime().call("send", {{"target", session.target()}, {"text", text}}, Duration::max()));
            delivery.check();
        });
        if (failure && delivery.outcome != protocol::Delivery::Outcome::uncertain)
            m_model.give_back(session, text);
        if (failure)
            throw Error(session.name + ": " + failure->what() + way_on(m_model, session.id));
        if (delivery.outcome == protocol::Delivery::Outcome::queued)
            m_model.message = {formatted("held until {} is ready", session.name)};
    });
}

void Errands::withdraw(const SessionInfo& session) {
    run([this, session] {
        const auto result = m_context.runtime().call("withdraw", {{"target", session.target()}});
        if (m_model.in<mode::Browsing>() && m_model.selected() && m_model.selected()->id == session.id)
            m_model.mode = mode::Typing{session};
        if (!m_model.give_back(session, protocol::Fields(result).required_text("text")))
            m_model.message = {"taken back; ↑ in the input line has it"};
    });
}

void Errands::ask_gate(const SessionInfo& session, std::string operation, json::object arguments) {
    arguments["target"] = session.target();
    run([this, session, operation = std::move(operation), arguments = std::move(arguments)] {
        const auto ask = [&](const json::object& given) {
            return protocol::delivery_from(m_context.runtime().call(operation, given));
        };
        const auto delivery = ask(arguments);
        const auto reason = operation == "reject" ? protocol::Fields(arguments).text("text") : std::nullopt;
        if (!reason || delivery.outcome != protocol::Delivery::Outcome::refused)
            return delivery.check();
        // Most dialogs have no place for a reason. Their agents take it as the prompt that follows.
        auto bare = arguments;
        bare.erase("text");
        ask(bare).check();
        send(session, *reason);
    });
}

void Errands::mark_seen(const SessionInfo& session) {
    if (session.unread == 0 || session.state == protocol::State::unreachable || std::exchange(m_marking_seen, true))
        return;
    m_tasks.start([this, target = session.target()] {
        attempt([&] { m_context.runtime().call("seen", {{"target", target}}); });
        m_marking_seen = false;
    });
}

void Errands::run(Callback errand, Callback then) {
    m_tasks.start([this, errand = std::move(errand), then = std::move(then)] {
        if (const auto failure = attempt(errand))
            m_model.fail(failure->what());
        if (then)
            then();
        m_on_done();
    });
}

void Errands::run_alone(Callback errand) {
    const auto in_turn = [this, errand = std::move(errand)] {
        m_opened.wait_until([this] { return !m_opening; });
        m_opening = true;
        errand();
    };
    run(in_turn, [this] {
        m_opening = false;
        m_opened.notify();
    });
}

} // namespace muntin::ui
