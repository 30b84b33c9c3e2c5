#pragma once

#include "agents/driver.hpp"
#include "bridge/agent_process.hpp"
#include "bridge/page.hpp"
#include "ui/keyboard.hpp"

namespace muntin::bridge {

// Stands in for an agent's interface: to its terminal and to the hook command, it is the agent.
class Bridge {
public:
    struct Failure {
        std::string reason;
        bool turn_was_lost = false;
        agents::Launch interactive_launch;
    };

    Bridge(const agents::Agent& agent, const agents::Launch& launch, std::vector<std::string> hook_command);

    bool agent_trusts_folder() const { return m_driver->folder_is_trusted(); }
    bool ask_for_trust(const Path& folder);

    // Returns when the user quits, or else with the protocol's failure. Either way the agent has ended.
    std::optional<Failure> run();

private:
    void converse();
    void follow_requests();
    void take(const vt::InputEvent& event);
    void paste(const std::string& text);
    void press(vt::KeyEvent key);
    void draw();
    void open_form(agents::Dialog dialog);
    std::optional<agents::HookAnswer> fill_form(const vt::InputEvent& event);
    std::string run_hook(const std::string& payload, Duration timeout) const;
    void wake();

    const agents::Agent& m_agent;
    std::vector<std::string> m_hook_command;
    Condition m_news;
    bool m_woken = false;
    bool m_leaving = false;
    // The user cut the last turn short.
    bool m_paused = false;
    Deadline m_second_ctrl_c_due;
    std::vector<vt::InputEvent> m_events;
    ui::LineEditor m_draft;
    // Shown in place of a draft that is one paste and cannot be shown whole, until a key is pressed.
    std::optional<ui::LineEditor> m_paste_label;
    std::optional<Form> m_form;
    bool m_form_takes_keys = false;
    Timer m_form_settles{[this] {
        m_form_takes_keys = true;
        wake();
    }};
    // The one that the form and the waiting hook are for.
    std::optional<agents::Driver::Request> m_request;
    std::unique_ptr<agents::Driver> m_driver;
    Page m_page;
    ui::Keyboard m_keyboard;
    SignalWatch m_signals;
    std::optional<AgentProcess> m_process;
    Task m_waiting_hook;
};

} // namespace muntin::bridge
