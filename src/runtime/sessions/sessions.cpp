#include "runtime/sessions/sessions.hpp"

#include "base/format.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/wall_time.hpp"

#include <algorithm>
#include <cassert>
#include <csignal>

namespace muntin::runtime {

using protocol::Origin;

namespace {

// A shutdown signals every process, so the host and its program race to say what happened.
bool ended_from_outside(const std::optional<protocol::Ended>& ended) {
    if (!ended || ended->stopped)
        return true;
    const int signal = ended->status.code - 128;
    return signal == SIGTERM || signal == SIGKILL || signal == SIGHUP;
}

// A host that has waited in the queue since format 1 has no id to give its program, so it keeps the name from then.
const std::string& name_for_program(const SessionRecord& record) {
    return record.format_1_name && record.id == record.session_id.text ? *record.format_1_name : record.name;
}

} // namespace

void Sessions::restore() {
    for (auto& record : m_store.sessions()) {
        // Whoever was running it has lost their hold on it with the last runtime.
        if (record.check == protocol::CheckState::running)
            record.check.reset();
        const auto origin = record.pane ? Origin::adopted : Origin::hosted;
        const protocol::SessionInfo known{.name = record.name,
                                          .session_id = record.session_id,
                                          .state =
                                              record.life.ended() ? protocol::State::exited : protocol::State::starting,
                                          .archived = record.life.facts().archived};
        m_sessions.emplace_back(std::make_shared<Session>(*this, std::move(record), origin))->m_announced = known;
        m_recent.push_back(m_sessions.back());
        if (origin == Origin::hosted)
            connect_host(*m_sessions.back(), std::nullopt);
    }
    m_newcomers = m_sessions;
    pick_recent();
}

void Sessions::pick_recent() {
    const auto now = wall_time() / 1000;
    m_recent.clear();
    std::ranges::copy_if(m_sessions, std::back_inserter(m_recent), [&](const SessionRef& each) {
        return !each->life().ended() || each->uncleared() || each->record.limited_until > now;
    });
}

SessionRef Sessions::find(const SessionId& id) const {
    for (const auto* among : {&m_recent, &m_sessions}) {
        if (const auto found = std::ranges::find(*among, id, &Session::id); found != among->end())
            return *found;
    }
    return nullptr;
}

SessionRef Sessions::find_target(const std::string& id_or_name) const {
    if (auto session = find({id_or_name}))
        return session;
    const auto found = std::ranges::find_if(m_sessions, [&](const SessionRef& session) {
        return session->origin != Origin::found && session->record.name == id_or_name;
    });
    return found == m_sessions.end() ? nullptr : *found;
}

SessionRef Sessions::find_by_environment(const Environment& environment) const {
    if (const auto id = variable(environment, "MUNTIN_SESSION_ID"))
        return find({*id});
    const auto name = variable(environment, "MUNTIN_SESSION");
    const auto found = std::ranges::find_if(
        m_sessions, [&](const SessionRef& session) { return name && session->record.format_1_name == name; });
    return found == m_sessions.end() ? nullptr : *found;
}

bool Sessions::limited(const SessionRecord& record) const {
    const auto now = wall_time() / 1000;
    // A limit that an agent met in somebody's shell says nothing about the next shell.
    return record.started_as_agent && std::ranges::any_of(m_recent, [&](const SessionRef& each) {
               return each->record.limited_until > now && each->record.limit_group() == record.limit_group();
           });
}

std::size_t Sessions::live_count() const {
    return std::ranges::count_if(m_recent, [](const SessionRef& each) {
        return each->origin != Origin::found && (!each->life().ended() || each->uncleared());
    });
}

std::string Sessions::free_name(std::string_view wanted) const {
    constexpr std::size_t longest_stem = 32;
    std::string stem;
    for (const unsigned char byte : wanted.substr(0, longest_stem)) {
        if (std::isalnum(byte) || byte == '_' || (!stem.empty() && (byte == '-' || byte == '.')))
            stem += static_cast<char>(byte);
    }
    // A task's name is kept whole, in whatever script it is, as long as a number fits behind it.
    if (!attempt([&] { protocol::check_session_name(std::string(wanted) + "-99"); }))
        stem = wanted;
    if (stem.empty())
        stem = "session";
    auto name = stem;
    for (int number = 2; find_target(name); ++number)
        name = formatted("{}-{}", stem, number);
    return name;
}

SessionRef Sessions::start(SessionRecord record, std::optional<Size> size) {
    auto session = add(std::move(record), Origin::hosted);
    const auto failure = attempt([&] { launch(*session, size); });
    // A host that is merely slow may yet start the program, which must not then be left without a name.
    if (failure && failure->code() != ExitCode::timed_out)
        forget(session);
    if (failure)
        throw Error(*failure);
    return session;
}

SessionRef Sessions::resume(SessionRecord record, std::optional<Size> size) {
    const auto ended = find(record.session_id);
    if (!ended || !ended->hosted() || !ended->life().ended())
        throw Error("there is no ended session " + quoted_text(record.name) + " to resume");
    record.started_by_agent |= ended->record.started_by_agent;
    record.name = ended->record.name;
    record.format_1_name = ended->record.format_1_name;
    record.resumed = true;
    record.cut_off = ended->info().cut_off;
    record.turns = ended->record.turns;
    record.title = ended->record.title;
    record.title_has_landed = ended->record.title_has_landed;
    record.owns_worktree = ended->record.owns_worktree;
    record.pull_request = ended->record.pull_request;
    record.limited_until = ended->record.limited_until;
    if (ended->has_conversation()) {
        record.conversation = ended->record.conversation;
        record.usage = ended->record.usage;
        record.earlier_cost_usd = ended->record.earlier_cost_usd;
    }
    save_new(record);
    // The run gets a new object, since a request may still be waiting on the old one's link.
    auto session = std::make_shared<Session>(*this, std::move(record), Origin::hosted);
    std::replace(m_sessions.begin(), m_sessions.end(), ended, session);
    pick_recent();

    const auto failure = attempt([&] { launch(*session, size); });
    if (failure && failure->code() != ExitCode::timed_out) {
        std::replace(m_sessions.begin(), m_sessions.end(), session, ended);
        pick_recent();
        m_store.forget_files(session->record.id);
        ended->save();
    } else {
        m_store.forget_files(ended->record.id);
    }
    if (failure)
        throw Error(*failure);
    return session;
}

void Sessions::admit(Session& session) {
    session.edit_record()->life.admit();
    m_newcomers.push_back(session.shared_from_this());
    session.link->start(name_for_program(session.record));
}

void Sessions::stop(Session& session) {
    assert(session.hosted());
    session.edit_record()->life.ask_to_stop();
    session.link->stop();
}

void Sessions::rename(Session& session, const std::string& name) {
    assert(session.origin != Origin::found);
    check_free(name);
    auto renamed = session.record;
    renamed.name = name;
    // An edit alone would be acknowledged on a full disk too.
    m_store.save(renamed);
    session.edit_record()->name = name;
}

void Sessions::check_free(const std::string& name) const {
    protocol::check_session_name(name);
    if (const auto holder = find_target(name))
        throw Error(ExitCode::bad_usage,
                    formatted("the name {} is taken{}; choose another, or free it with `muntin remove {}`",
                              quoted_text(name), holder->life().facts().archived ? " by an archived session" : "",
                              name));
}

SessionRef Sessions::add(SessionRecord record, Origin origin) {
    if (origin != Origin::found) {
        check_free(record.name);
        save_new(record);
    }
    m_changed.notify();
    m_sessions.push_back(std::make_shared<Session>(*this, std::move(record), origin));
    pick_recent();
    return m_sessions.back();
}

void Sessions::forget(const SessionRef& session) {
    if (session->life().removed())
        return;
    m_store.forget_session(session->id());
    if (session->origin != Origin::found)
        m_store.forget_files(session->record.id);
    session->m_record.life.remove();
    m_on_change(session->announced(), {});
    session->link->let_go();
    watch_agent(*session, nullptr);
    m_changed.notify();
    std::erase(m_sessions, SessionRef(session));
    pick_recent();
}

void Sessions::mark_ended(Session& session, std::optional<int> exit_code, bool from_outside) {
    const auto record = session.edit_record();
    record->life.end(exit_code, from_outside);
    session.link->let_go();
    watch_agent(session, nullptr);
}

void Sessions::save(const Session& session) {
    if (session.origin == Origin::found || find(session.id()).get() != &session)
        return;
    if (const auto failure = attempt([&] { m_store.save(session.record); })) {
        if (m_unsaved.insert(session.id()).second)
            log_line(failure->what());
        m_save_again.set_no_later_than(after(write_retry_time));
    }
}

void Sessions::save_new(SessionRecord& record) {
    record.state_since = record.state_since.value_or(wall_time() / 1000);
    if (const auto failure = attempt([&] { m_store.save(record); })) {
        // The record's copy would otherwise bring back a session that was refused.
        m_store.forget_files(record.id);
        throw Error(*failure);
    }
}

void Sessions::save_unsaved() {
    std::erase_if(m_unsaved, [this](const SessionId& id) {
        const auto session = find(id);
        return !session || !attempt([&] { m_store.save(session->record); });
    });
    if (!m_unsaved.empty())
        m_save_again.set(after(write_retry_time));
}

void Sessions::set_idle_size(Size size) {
    m_idle_size = size;
    for (const auto& session : m_sessions)
        session->link->set_idle_size(size);
}

void Sessions::launch(Session& session, std::optional<Size> size) {
    m_newcomers.push_back(session.shared_from_this());
    connect_host(session, size ? size : m_idle_size);
    if (!session.life().queued())
        return session.link->wait_until_started();
    // Once it has answered, the host has had its order to hold, and the client may go.
    session.link->refresh();
}

void Sessions::connect_host(Session& session, std::optional<Size> size) {
    const auto on_status = [this, &session] {
        look_at_foreground(session);
        m_on_viewers_changed(session);
        session.announce();
    };
    const auto on_end = [this, &session](std::optional<protocol::Ended> ended, std::optional<std::string> failure) {
        if (failure) {
            const auto record = session.edit_record();
            record->life.fail(*std::move(failure));
            ++record->unread;
        }
        mark_ended(session, ended ? std::optional(ended->status.code) : std::nullopt, ended_from_outside(ended));
        m_on_viewers_changed(session);
    };
    session.m_link =
        m_make_link(session.record, {on_status, [this, &session] { look_at_foreground(session); }, on_end});
    if (!session.life().ended())
        session.link->connect(size);
    if (!session.life().facts().ticket)
        session.link->start(name_for_program(session.record));
}

} // namespace muntin::runtime
