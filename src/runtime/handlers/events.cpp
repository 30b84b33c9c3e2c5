#include "base/format.hpp"
#include "runtime/handlers/access.hpp"
#include "runtime/handlers/request.hpp"

namespace muntin::runtime {
namespace {

using protocol::to_json;

// Keeps one reader's turn on the loop to about a millisecond.
constexpr std::int64_t page_size = 256;
constexpr std::int64_t usual_sample = 20;
constexpr std::int64_t largest_sample = 1000;

std::optional<std::int64_t> start_of(const Request& request) {
    const auto seq = request.arguments.integer("after");
    if (seq && *seq < 0)
        throw Error(ExitCode::bad_usage, "an event's number is 0 or more");
    return seq;
}

// A reader that is catching up may name a session that has been removed since, if that has left any events.
std::optional<std::string> session_wanted(const Request& request) {
    const auto* target = request.arguments.find("target");
    if (!target)
        return std::nullopt;
    if (target->is_string() && start_of(request)) {
        auto& journal = request.runtime.journal;
        auto name = request.arguments.required_text("target");
        if (request.runtime.sessions.find(name) || journal.before_latest(1, name) < journal.last())
            return name;
    }
    return request.target()->record.name;
}

void let_others_run() {
    Condition turn;
    const Task waker([&] { turn.notify(); });
    turn.wait();
}

// The next page that has any events, or an empty one at the deadline.
Journal::Page await_page(Journal& journal, std::int64_t seq, const std::optional<std::string>& session,
                         Deadline deadline) {
    while (journal.grown().wait_until([&] { return journal.last() != seq; }, deadline)) {
        auto page = journal.events_after(seq, session, page_size);
        if (!page.events.empty())
            return page;
        seq = page.last;
        let_others_run();
    }
    return {.last = seq};
}

// A reader asks for each page when it is ready for it, so a slow one costs nothing here.
json::value next_events(const Request& request) {
    auto& journal = request.runtime.journal;
    const auto session = session_wanted(request);
    auto [events, last] = await_page(journal, start_of(request).value_or(journal.last()), session, request.deadline());
    return json::object{{"events", std::move(events)}, {"last", last}};
}

json::value observe(const Request& request) {
    auto& journal = request.runtime.journal;
    const auto most = request.arguments.integer("events").value_or(usual_sample);
    if (most < 1 || most > largest_sample)
        throw Error(ExitCode::bad_usage, formatted("--events must be from 1 to {}", largest_sample));
    const auto session = session_wanted(request);
    const auto start = start_of(request);
    const bool waits = request.arguments.find("timeout") != nullptr;
    const bool latest = !start && !waits;
    const auto deadline = waits ? request.deadline() : Clock::now();

    Journal::Page sample{.last = latest ? journal.before_latest(most, session) : start.value_or(journal.last())};
    auto& events = sample.events;
    while (latest ? sample.last < journal.last() : std::ssize(events) < most) {
        auto page = await_page(journal, sample.last, session, deadline);
        sample.last = page.last;
        if (page.events.empty())
            break;
        std::ranges::move(page.events, std::back_inserter(events));
    }
    if (std::ssize(events) > most && latest) {
        events.erase(events.begin(), events.end() - most);
    } else if (std::ssize(events) > most) {
        events.resize(most);
        sample.last = events.back().at("seq").as_int64();
    }

    auto sessions = session ? request.runtime.sessions.all() : sessions_for(request.runtime, {}, false);
    std::erase_if(sessions, [&](const SessionRef& each) { return session && each->record.name != *session; });
    Sessions::await_first_looks(sessions);
    json::array states;
    for (const auto& each : sessions)
        states.push_back(to_json(each->info()));
    return json::object{{"events", std::move(events)}, {"last", sample.last}, {"sessions", std::move(states)}};
}

// Its access level is all that it is for.
json::value require_operator(const Request&) {
    return nullptr;
}

json::value refused_by_server(const Request& request) {
    note_refusal(request, request.arguments.required_text("action"), request.arguments.required_text("reason"));
    return nullptr;
}

} // namespace

std::vector<Binding> events_handlers() {
    return {{"observe", observe},
            {"next-events", next_events},
            {"require-operator", require_operator},
            {"note-refusal", refused_by_server}};
}

} // namespace muntin::runtime
