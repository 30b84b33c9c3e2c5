#include "ui/dashboard/orders.hpp"

#include "base/home_folder.hpp"

namespace muntin::ui {

Orders::Then Orders::carry_out(const Order& order) {
    auto then = order.action == Action::compose || order.action == Action::edit ? Then::drop : Then::go_on;
    if (const auto failure = attempt([&] { then = dispatch(order); }))
        m_parts.model.fail(failure->what());
    return then;
}

Orders::Then Orders::dispatch(const Order& order) {
    auto& errands = m_parts.errands;
    auto& editing = m_parts.editing;
    switch (order.action) {
    case Action::create: create(order.choice); break;
    case Action::layout: order.choice.empty() ? errands.offer_layouts() : errands.lay_out(order.choice); break;
    case Action::split:
    case Action::use_pane:
    case Action::hand_off: open(order.action, *order.session); break;
    case Action::cancel: order.session ? errands.end(order.action, *order.session) : errands.cancel_start(); break;
    case Action::archive:
    case Action::remove: errands.end(order.action, *order.session); break;
    case Action::resume: errands.resume(*order.session); break;
    case Action::fork: errands.fork(*order.session); break;
    case Action::adopt: errands.adopt(*order.session); break;
    case Action::input: errands.send(*order.session, order.choice); break;
    case Action::withdraw: errands.withdraw(*order.session); break;
    case Action::interrupt: errands.ask_gate(*order.session, "interrupt"); break;
    case Action::answer: errands.ask_gate(*order.session, order.choice, order.arguments); break;
    case Action::yolo: errands.toggle_yolo(*order.session); break;
    case Action::reload: editing.reload(); break;
    case Action::suspend:
        m_parts.compositor.clear();
        m_parts.display.suspend();
        break;
    case Action::compose: editing.compose(); return Then::drop;
    case Action::edit:
        order.choice.empty() ? editing.offer_files() : editing.edit(expanded_path(order.choice));
        return m_parts.model.in<mode::Picking>() ? Then::go_on : Then::drop;
    case Action::quit: return Then::quit;
    case Action::close_all: return Then::close_all;
    default: move_in_pane(order.action);
    }
    return Then::go_on;
}

void Orders::create(const std::string& profile) {
    if (const auto* creating = std::get_if<mode::Creating>(&m_parts.model.mode))
        m_parts.errands.create(creating->form, m_parts.compositor.arrangement().pane_size,
                               m_parts.compositor.palette());
    else
        profile.empty() ? m_parts.errands.offer_profiles() : m_parts.errands.offer_form(profile);
}

void Orders::open(Action action, const protocol::SessionInfo& session) {
    auto& compositor = m_parts.compositor;
    if (session.origin != protocol::Origin::hosted || (action == Action::split && !plain_terminal))
        return m_parts.errands.show_in_pane(session, m_parts.display.size());
    const bool too_narrow = compositor.arrangement().pane_size.columns < protocol::smallest_unseated.columns;
    if (action == Action::hand_off || (action == Action::split && too_narrow)) {
        m_parts.handoff.begin(session, compositor.palette());
        compositor.clear();
    } else {
        m_parts.model.mode = mode::InPane();
    }
}

void Orders::move_in_pane(Action action) {
    auto* pane = m_parts.compositor.selected_pane();
    if (!pane)
        return;
    const int page = std::max(1, pane->rows() - 2);
    if (action == Action::page_up || action == Action::page_down)
        m_parts.compositor.scroll(*pane, action == Action::page_up ? -page : page);
    else if (action == Action::top || action == Action::bottom)
        m_parts.compositor.scroll(*pane, action == Action::top ? -all_lines : all_lines);
    else if (auto* pager = pane->pager())
        pager->step_to_match(action == Action::next_match ? 1 : -1);
}

} // namespace muntin::ui
