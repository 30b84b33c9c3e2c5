#include "ui/dashboard/editing.hpp"

#include "base/editor.hpp"
#include "base/format.hpp"
#include "base/home_folder.hpp"
#include "base/scope_exit.hpp"
#include "client/documents.hpp"
#include "ui/appearance.hpp"

#include <unistd.h>

namespace muntin::ui {

void Editing::apply_config() {
    auto [keys, colors] = appearance_of(m_context.config());
    m_model.keys = std::move(keys);
    m_compositor.use_colors(colors);
    if (const auto notices = m_context.notices(); !notices.empty())
        m_model.message = {notices.front()};
}

void Editing::reload() {
    const auto failure = attempt([this] {
        // Tried first, since a mistake in the keys must keep the whole of the old config too.
        check_appearance(m_context.config_from(m_context.options().config_file, "."));
        m_context.reload_config();
    });
    if (failure)
        throw Error(formatted("{} (the last good config stays)", short_path(failure->what())));
    m_model.message = {"the config is reloaded"};
    apply_config();
}

void Editing::offer_files() {
    const auto* session = m_model.selected();
    if (session && session->dialog && session->dialog->file)
        return run_on(*session->dialog->file);

    std::vector<Picker::Choice> choices;
    const auto offer = [&](const Path& file, std::string detail) {
        choices.push_back({short_path(std::filesystem::absolute(file)), std::move(detail)});
    };
    if (session && !session->remote && m_model.tab_of(*session) == Tab::files) {
        for (const auto& file : client::documents_of(*session, m_context.catalog()))
            offer(file, "");
    }
    offer(m_context.config_file(), "config");
    // A config that cannot be read is the very one that needs editing.
    attempt([&] {
        for (const auto& profile : m_context.config().profiles) {
            for (const auto& file : profile.files)
                offer(file, profile.name);
        }
    });
    if (choices.size() == 1)
        return edit(m_context.config_file());
    m_model.mode = mode::Picking{Action::edit, Picker(std::move(choices))};
}

void Editing::edit(const Path& file) {
    const auto config = std::filesystem::absolute(m_context.config_file());
    const bool is_config = std::filesystem::absolute(file) == config;
    if (is_config)
        std::filesystem::create_directories(config.parent_path());
    run_on(file);
    if (is_config)
        reload();
}

void Editing::compose() {
    auto& line = *m_model.editor();
    const auto file = m_context.home().state_folder / formatted("prompt-{}.md", ::getpid());
    const ScopeExit clean_up([&] { ::unlink(file.c_str()); });
    replace_file(file, line.text());
    run_on(file);
    auto text = read_file(file, vt::largest_paste);
    line.set(text.erase(text.find_last_not_of("\r\n") + 1));
}

void Editing::run_on(const Path& file) {
    // The panes let go of their sessions' sizes, and a proposal has to be seen anew afterwards.
    m_compositor.clear();
    m_display.lend([&] { run_editor(file); });
}

} // namespace muntin::ui
