#include "runtime/gate/yolo.hpp"

#include "base/format.hpp"
#include "git/workspace.hpp"
#include "protocol/names.hpp"

#include <array>

namespace muntin::runtime {
namespace {

using protocol::to_json;
using Scope = Reach::Scope;

constexpr std::array<std::string_view, 3> scope_names{"session", "workspace", "all"};

std::string_view name_of(Scope scope) {
    return scope_names.at(static_cast<std::size_t>(scope));
}

} // namespace

bool Reach::holds(const Session& session) const {
    if (session.origin == protocol::Origin::found || session.gone())
        return false;
    return scope == Scope::all ||
           (scope == Scope::session ? place == session.record.id : git::workspace_holds(place, session.folder()));
}

Yolo::Yolo(Sessions& sessions, Journal& journal, sql::Database& database)
    : m_sessions(sessions), m_journal(journal), m_database(database), m_expiry([this] { take_effect(); }) {
    auto rows = m_database.query("SELECT orders FROM yolo");
    const auto text = rows.next() ? rows.text(0) : "[]";
    const auto unreadable = attempt([&] {
        const auto stored = protocol::parse_json(text);
        for (const auto& value : stored.as_array()) {
            const protocol::Fields fields(value);
            const auto scope = protocol::value_named<Scope>(scope_names, fields.required_text("scope"));
            m_orders.push_back({{scope, fields.required_text("place")}, fields.flag("on"), fields.integer("until")});
        }
    });
    if (unreadable)
        m_database.report_damage(unreadable->what());
    // By then the stored sessions have been found.
    m_expiry.set(Clock::now());
    m_sessions.on_evidence([this](Session& session) {
        if (session.marked_for != (session.watch ? session.watch->process() : std::nullopt).value_or(ProcessInfo()).pid)
            mark(session);
    });
}

void Yolo::start(const Reach& reach, std::optional<std::chrono::seconds> span, const std::string& actor) {
    auto orders = m_orders;
    std::erase_if(orders, [&](const Order& order) { return order.reach == reach; });
    orders.push_back({reach, true, span ? std::optional(wall_time() + span->count() * 1000) : std::nullopt});
    save(orders);
    m_orders = std::move(orders);
    record(reach, "yolo start", actor, span ? formatted("for {} s", span->count()) : "");
    take_effect();
}

void Yolo::stop(const Reach& reach, const std::string& actor) {
    std::erase_if(m_orders, [&](const Order& order) { return includes(reach, order.reach); });
    if (reach.scope != Scope::all)
        m_orders.push_back({reach, false});
    for (const auto& session : m_sessions.all()) {
        if (session->attendant && session->attendant->approving == Approving::yolo && reach.holds(*session))
            session->attendant->approving = Approving::rules;
    }
    record(reach, "yolo stop", actor, "");
    // It is off even if that cannot be stored.
    take_effect();
    save(m_orders);
}

bool Yolo::covers(const Session& session) const {
    if (session.withholds_approval())
        return false;
    if (session.attendant && session.attendant->approving == Approving::yolo)
        return true;
    const Order* narrowest = nullptr;
    const auto rank = [](const Order& order) { return std::pair(order.reach.scope, -std::ssize(order.reach.place)); };
    for (const auto& order : m_orders) {
        if ((!narrowest || rank(order) < rank(*narrowest)) && in_force(order) && order.reach.holds(session))
            narrowest = &order;
    }
    return narrowest && narrowest->on;
}

json::object Yolo::describe(const Reach& reach) const {
    json::array orders;
    for (const auto& order : m_orders) {
        if (in_force(order) && (includes(reach, order.reach) || includes(order.reach, reach)))
            orders.push_back(
                json::object{{"scope", name_of(order.reach.scope)},
                             {"name", order.reach.scope == Scope::all ? nullptr : to_json(label_of(order.reach))},
                             {"on", order.on},
                             {"until", order.until ? json::value(static_cast<double>(*order.until) / 1000) : nullptr}});
    }
    json::array covered;
    for (const auto& session : m_sessions.all()) {
        if (reach.holds(*session) && covers(*session))
            covered.emplace_back(session->record.name);
    }
    return {{"orders", std::move(orders)}, {"sessions", std::move(covered)}};
}

void Yolo::mark(Session& session) {
    session.marked_for = (session.watch ? session.watch->process() : std::nullopt).value_or(ProcessInfo()).pid;
    if (const bool covered = covers(session); std::exchange(session.yolo, covered) != covered)
        m_sessions.announce(session);
}

// The timer's clock stands still while the machine sleeps, so the time is looked at anew.
bool Yolo::in_force(const Order& order) const {
    return (!order.until || *order.until > wall_time()) &&
           (order.reach.scope != Scope::session || session_of(order.reach));
}

const Session* Yolo::session_of(const Reach& reach) const {
    const auto& all = m_sessions.all();
    const auto found = std::ranges::find_if(all, [&](const SessionRef& each) { return reach.holds(*each); });
    return reach.scope == Scope::session && found != all.end() ? found->get() : nullptr;
}

bool Yolo::includes(const Reach& outer, const Reach& inner) const {
    if (outer == inner || outer.scope == Scope::all)
        return true;
    if (const auto* session = session_of(inner))
        return outer.holds(*session);
    return outer.scope == Scope::workspace && inner.scope == Scope::workspace &&
           git::workspace_holds(outer.place, inner.place);
}

std::string Yolo::label_of(const Reach& reach) const {
    const auto* session = session_of(reach);
    return session ? session->record.name : reach.place;
}

void Yolo::record(const Reach& reach, std::string_view action, const std::string& actor, const std::string& detail) {
    json::object entry{{"actor", actor}, {"action", action}, {"outcome", "delivered"}};
    if (reach.scope != Scope::session)
        entry["subject"] = to_json(reach.scope == Scope::all ? "every session" : reach.place);
    if (!detail.empty())
        entry["reason"] = detail;
    m_journal.note("action", reach.scope == Scope::session ? label_of(reach) : "", entry);
}

void Yolo::save(const std::vector<Order>& orders) {
    json::array stored;
    for (const auto& [reach, on, until] : orders)
        stored.push_back(json::object{
            {"scope", name_of(reach.scope)}, {"place", to_json(reach.place)}, {"on", on}, {"until", to_json(until)}});
    m_database.run("INSERT OR REPLACE INTO yolo VALUES (1, ?)", {protocol::json_text(stored)});
}

// Drops what has run out, and then the exceptions that are left with nothing to be an exception to.
void Yolo::take_effect() {
    const auto before = m_orders;
    const auto is_moot = [&](const Order& order) {
        return !in_force(order) || (!order.on && std::ranges::none_of(before, [&](const Order& wider) {
            return wider.on && in_force(wider) && includes(wider.reach, order.reach);
        }));
    };
    if (std::erase_if(m_orders, is_moot) > 0)
        attempt([&] { save(m_orders); });
    for (const auto& order : before) {
        if (order.until && *order.until <= wall_time() &&
            (order.reach.scope != Scope::session || session_of(order.reach)))
            record(order.reach, "yolo stop", "yolo", "its time ran out");
    }
    m_expiry.cancel();
    for (const auto& order : m_orders) {
        if (order.until)
            m_expiry.set_no_later_than(after(std::chrono::milliseconds(*order.until - wall_time() + 1)));
    }
    for (const auto& session : m_sessions.all())
        mark(*session);
}

} // namespace muntin::runtime
