#pragma once

#include "runtime/gate/gate.hpp"
#include "runtime/prompts/prompt_store.hpp"

#include <set>

namespace muntin::runtime {

// Holds each session's prompts until its agent is ready, types them in order, and follows each one's turn. Those of a
// session that ends stay held, for when it is resumed.
class Prompts {
public:
    Prompts(const Gate::Services& services, sql::Database& database) : m_services(services), m_store(database) {}

    // Takes up what an earlier runtime was holding.
    void restore();
    // The same, for a session that has been resumed, or a pane that has only now been found again.
    void take_up(const SessionRef& session);
    // Returns once an ended session's prompts are no longer being worked on, so that its next run can have them.
    void await_rest(Session& session);
    // For a pane that is about to be adopted under this name.
    void hand_over(const Session& found, const std::string& name);
    // Records each held prompt as refused, for a session that is about to be forgotten.
    void give_up(Session& session, const std::string& reason);

    // Returns once the prompt is delivered or has failed, or must wait for the agent. An id that has been used returns
    // how that prompt stands, unless it was refused.
    Prompt send(const SessionRef& session, Prompt prompt, bool raw);

    // Keeps text that is ready to paste until the agent can take it, whatever it shows before that.
    void hold(const SessionRef& session, const Prompt& prompt);

    // Refuses a prompt that is still held, and never waits. False if typing it has begun.
    bool withdraw(Session& session, const std::string& id, const std::string& reason);

    // Oldest first.
    std::vector<std::string> held_ids(const Session& session) { return m_store.held_ids(session.key()); }
    // It is held, or has been typed.
    bool knows(const Session& session, const std::string& id);
    // Throws if there is none.
    Prompt find(const Session& session, const std::string& id);

private:
    // What one attempt at typing a prompt came to.
    struct Attempt {
        // The number that its turn should have.
        std::uint64_t turn = 0;
        bool pasted = false;
        bool put_off = false;
        // A dialog came up before the prompt was seen to be taken. Only the end of that turn will tell.
        bool hidden = false;
    };

    void start_worker(const SessionRef& session);
    void serve(const SessionRef& session);
    void report_failure(Session& session, const Prompt& prompt);
    void record_whole(const Session& session, const Prompt& prompt);
    void await_chance(Session& session);
    // False if the agent was not listening, and the prompt must be tried again later.
    bool deliver(const SessionRef& session, Prompt& prompt);
    void type(Gate& gate, Prompt& prompt, Attempt& attempt);
    void follow_turn(Session& session, Prompt& prompt, std::uint64_t turn);
    void save(Session& session, const Prompt& prompt);
    Prompt refuse(Session& session, Prompt prompt, const std::string& reason);

    Gate::Services m_services;
    PromptStore m_store;
    std::set<const Session*> m_served;
    // The prompts whose senders are still waiting to hear, and so need not be called if they fail.
    std::multiset<std::pair<const Session*, std::string>> m_awaited;
    TaskGroup m_workers;
};

} // namespace muntin::runtime
