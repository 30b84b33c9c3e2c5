#include "unit/ui/drawn_model.hpp"

#include "support/locations.hpp"
#include "vt/key_names.hpp"
#include "vt/line_text.hpp"

namespace muntin::test {

using namespace protocol;

SessionInfo session(const std::string& name, State state) {
    return {.name = name, .id = "id-" + name, .state = state};
}

SessionInfo agent(const std::string& name, State state) {
    auto info = session(name, state);
    info.agent = "mock";
    return info;
}

SessionInfo asking(const std::string& name, Proposal proposal) {
    auto info = agent(name, State::blocked);
    info.dialog = std::move(proposal);
    return info;
}

Proposal command(const std::string& id, const std::string& subject) {
    return {.id = id,
            .kind = protocol::ProposalKind::permission,
            .tool = protocol::ToolClass::command,
            .subject = AgentText(subject),
            .answerable = true};
}

Question question(const std::string& text, const std::vector<std::string>& labels, bool multi_select) {
    Question result{.text = AgentText(text), .multi_select = multi_select};
    for (const auto& label : labels)
        result.options.push_back({AgentText(label)});
    return result;
}

Proposal questions(const std::string& id, std::vector<Question> all) {
    Proposal result{
        .id = id, .kind = protocol::ProposalKind::question, .subject = all.front().text, .answerable = true, .page = 1};
    result.pages = static_cast<int>(all.size());
    result.questions = std::move(all);
    return result;
}

void check_golden(const std::string& name, const std::string& screens) {
    const auto golden = test_file("data/" + name);
    if (variable(own_environment(), "UPDATE_GOLDEN"))
        write_file(golden, screens);
    CHECK(screens == read_file(golden));
}

void DrawnModel::show(std::vector<SessionInfo> sessions) {
    model.numbers.give_out(sessions);
    model.set_sessions(std::move(sessions));
    screen();
}

std::optional<ui::Intent> DrawnModel::type(std::string_view text) {
    std::optional<ui::Intent> intent;
    for (const auto key : vt::keys_for_text(text))
        intent = press(key);
    return intent;
}

std::optional<ui::Intent> DrawnModel::press(vt::KeyEvent key) {
    wait();
    const auto before = intents.size();
    strike(key);
    wait();
    return intents.size() > before ? std::optional(intents.back()) : std::nullopt;
}

void DrawnModel::strike(std::string_view text, Duration gap) {
    for (const auto key : vt::keys_for_text(text))
        strike(key, gap);
}

void DrawnModel::strike(vt::KeyEvent key, Duration gap) {
    wait(gap);
    take(model.press(key, now));
}

void DrawnModel::wait(Duration time) {
    const auto end = now + time;
    if (model.pause_at() <= end) {
        now = model.pause_at();
        take(model.note_pause());
    }
    now = end;
}

void DrawnModel::take(std::optional<ui::Intent> intent) {
    if (intent)
        intents.push_back(*std::move(intent));
    draw_dashboard(m_surface, model, arrange(model, size), now);
}

std::string DrawnModel::screen() {
    take(std::nullopt);
    return vt::to_text(m_surface.finish({}), vt::Markup::plain, vt::Wrapping::keep_rows);
}

} // namespace muntin::test
