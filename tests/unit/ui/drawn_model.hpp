#pragma once

#include "ui/dashboard/views.hpp"

#include <doctest/doctest.h>

#include <ostream>

namespace muntin::test {

protocol::SessionInfo session(const std::string& name, protocol::State state = protocol::State::running);
protocol::SessionInfo agent(const std::string& name, protocol::State state = protocol::State::ready);
protocol::SessionInfo asking(const std::string& name, protocol::Proposal proposal);
protocol::Proposal command(const std::string& id, const std::string& subject);
protocol::Question question(const std::string& text, const std::vector<std::string>& labels, bool multi_select = false);
protocol::Proposal questions(const std::string& id, std::vector<protocol::Question> all);

// A model that is drawn after each change, as the dashboard's is, but with no terminal.
class DrawnModel {
public:
    ui::Model model;
    Size size{80, 24};

    void show(std::vector<protocol::SessionInfo> sessions);
    // Presses the keys long after anything was drawn, and returns the last one's order.
    std::optional<ui::Order> type(std::string_view text);
    std::optional<ui::Order> press(vt::KeyEvent key, Duration after_drawing = std::chrono::hours(1));
    std::string screen();
    std::string message() const { return model.message.value_or(ui::Message()).text; }

private:
    ui::Chrome m_chrome;
};

} // namespace muntin::test
