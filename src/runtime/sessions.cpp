#include "runtime/sessions.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace muntin::runtime {

using protocol::HostId;
using protocol::Origin;

Sessions::Sessions(protocol::Home home, Store& store, const agents::Catalog& catalog)
    : m_home(std::move(home)), m_store(store), m_catalog(catalog) {}

void Sessions::restore() {
    for (auto& record : m_store.sessions()) {
        const auto origin = record.pane ? Origin::adopted : Origin::hosted;
        m_sessions.push_back(std::make_shared<Session>(Session{std::move(record), origin}));
        if (origin == Origin::hosted)
            connect_host(*m_sessions.back(), std::nullopt);
    }
}

SessionRef Sessions::find(std::string_view name) const {
    const auto found = std::find_if(m_sessions.begin(), m_sessions.end(), [&](const SessionRef& session) {
        return session->origin != Origin::found && session->record.name == name;
    });
    return found == m_sessions.end() ? nullptr : *found;
}

std::size_t Sessions::live_count() const {
    return std::count_if(m_sessions.begin(), m_sessions.end(),
                         [](const SessionRef& each) { return each->origin != Origin::found && !each->record.ended; });
}

std::string Sessions::free_name(std::string_view wanted) const {
    constexpr std::size_t longest_stem = 32;
    std::string stem;
    for (const unsigned char byte : wanted.substr(0, longest_stem)) {
        if (std::isalnum(byte) || byte == '_' || (!stem.empty() && (byte == '-' || byte == '.')))
            stem += static_cast<char>(byte);
    }
    if (stem.empty())
        stem = "session";
    auto name = stem;
    for (int number = 2; find(name); ++number)
        name = formatted("{}-{}", stem, number);
    return name;
}

SessionRef Sessions::start(SessionRecord record, std::optional<Size> size) {
    auto session = add({std::move(record)});
    const auto failure = attempt([&] { launch(*session, size); });
    // A host that is merely slow may yet start the program, which must not then be left without a name.
    if (failure && failure->code() != ExitCode::timed_out)
        forget(session);
    if (failure)
        throw Error(*failure);
    return session;
}

SessionRef Sessions::resume(const std::string& name, const HostId& host, std::optional<Size> size) {
    const auto ended = find(name);
    if (!ended || !ended->host() || !ended->record.ended)
        throw Error("there is no ended session " + quoted_text(name) + " to resume");
    // A new object, since a request may still be waiting on the old one's link.
    auto session = std::make_shared<Session>(Session{ended->record});
    auto& record = session->record;
    record.id = host.text;
    record.ended = record.stopped = record.archived = false;
    record.exit_code.reset();
    m_store.save(record);
    std::replace(m_sessions.begin(), m_sessions.end(), ended, session);

    const auto failure = attempt([&] { launch(*session, size); });
    if (failure && failure->code() != ExitCode::timed_out) {
        std::replace(m_sessions.begin(), m_sessions.end(), session, ended);
        update(*ended);
    } else {
        delete_host_files(ended->record.id);
    }
    if (failure)
        throw Error(*failure);
    return session;
}

SessionRef Sessions::add(Session session) {
    if (session.origin != Origin::found) {
        const auto& name = session.record.name;
        protocol::check_session_name(name);
        if (const auto holder = find(name))
            throw Error(ExitCode::bad_usage,
                        formatted("the name {} is taken{}; choose another, or free it with `muntin remove {}`",
                                  quoted_text(name), holder->record.archived ? " by an archived session" : "", name));
        m_store.save(session.record);
    }
    m_changed.notify();
    return m_sessions.emplace_back(std::make_shared<Session>(std::move(session)));
}

void Sessions::forget(const SessionRef& session) {
    if (session->origin != Origin::found)
        m_store.forget_session(session->record.id);
    if (session->origin == Origin::hosted)
        delete_host_files(session->record.id);
    session->interest.reset();
    std::erase(m_sessions, SessionRef(session));
    m_changed.notify();
}

void Sessions::update(Session& session) {
    m_changed.notify();
    if (find(session.record.name).get() != &session)
        return;
    // What is not saved is found out again by the next runtime, so a full disk need not end this one.
    if (const auto failure = attempt([&] { m_store.save(session.record); }))
        std::fprintf(stderr, "%s\n", failure->what());
}

const agents::Agent* Sessions::agent_among(const std::vector<ProcessInfo>& processes) const {
    for (const auto& process : processes) {
        if (const auto* agent = m_catalog.recognise(process_arguments(process.pid)))
            return agent;
    }
    return nullptr;
}

void Sessions::recognise(Session& session, const std::vector<ProcessInfo>& foreground) {
    if (session.record.vouched || foreground.empty())
        return;
    const auto* agent = agent_among(foreground);
    if (const auto name = agent ? std::optional(agent->name) : std::nullopt; name != session.record.agent) {
        session.record.agent = name;
        update(session);
    }
}

void Sessions::rest_at(Size size) {
    m_resting = size;
    for (const auto& session : m_sessions) {
        if (auto* host = session->host())
            host->rest_at(size);
    }
}

void Sessions::launch(Session& session, std::optional<Size> size) {
    connect_host(session, size ? size : m_resting);
    session.host()->wait_until_started();
}

void Sessions::delete_host_files(const std::string& id) const {
    ::unlink(m_home.saved_screen({id}).c_str());
    ::unlink(m_home.host_socket({id}).c_str());
}

void Sessions::connect_host(Session& session, std::optional<Size> size) {
    const auto on_status = [this, &session] {
        look_at_foreground(session);
        m_on_viewers_changed(session);
        m_changed.notify();
    };
    const auto on_end = [this, &session](std::optional<protocol::Ended> ended) {
        session.record.ended = true;
        if (ended) {
            session.record.exit_code = ended->status.code;
            session.record.stopped = ended->stopped;
        }
        session.shown_in.reset();
        update(session);
    };
    session.link = std::make_unique<HostLink>(
        m_home, HostId::parse(session.record.id),
        HostLink::Handlers{on_status, [this, &session] { look_at_foreground(session); }, on_end});
    if (!session.record.ended)
        session.host()->connect(session.record.name, size);
}

void Sessions::look_at_foreground(Session& session) {
    if (const auto pid = session.link->pid())
        recognise(session, foreground_processes(*pid));
}

} // namespace muntin::runtime
