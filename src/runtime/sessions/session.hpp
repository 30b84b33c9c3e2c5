#pragma once

#include "protocol/operations/automation.hpp"
#include "runtime/links/host_link.hpp"
#include "runtime/links/pane_link.hpp"
#include "runtime/storage/store.hpp"
#include "runtime/watching/agent_watch.hpp"

namespace muntin::runtime {

using op::Approving;

// Which folder's trust dialog is answered for a session that was started in it.
enum class Trusting { nothing, inert_repository, any_folder };

// A `prompt` or `keep-going` that is standing by a session's turn.
struct TurnOwner {
    std::string actor;
    Approving approving = Approving::rules;
    Trusting trusting = Trusting::nothing;
    // When its command began, in milliseconds since 1970.
    std::int64_t began = 0;
    // The folder that has been trusted on its behalf.
    std::optional<Path> trusted;
};

// What unattended yolo has turned down in one turn of one run of an agent.
struct TurnDenials {
    std::weak_ptr<AgentWatch> watch;
    int count = 0;
    // The number of the turn, which counts on through those that the follow-ups start.
    std::uint64_t last_turn = 0;
    // The id of the latest prompt that tells the agent of a denial which could carry no words.
    std::string follow_up;
};

struct Session;
using SessionTest = std::function<bool(const Session&)>;

struct Session : std::enable_shared_from_this<Session> {
    Session(SessionRecord kept, protocol::Origin from, const SessionTest& yolo_test)
        : record(std::move(kept)), origin(from), under_yolo(yolo_test) {}

    SessionRecord record;
    protocol::Origin origin;
    // It is asked afresh each time, so that what is shown cannot differ from what is done.
    const SessionTest& under_yolo;
    std::unique_ptr<Link> link;
    // The pane that it is in, or that one of its viewers is in.
    std::optional<adapters::PaneAddress> shown_in;
    bool focused = false;
    // Keeps an adopted session's server polled.
    ServerWatch::Interest interest;

    // While an agent is its foreground program.
    std::shared_ptr<AgentWatch> watch;
    bool agent_was_seen = false;
    std::optional<protocol::Proposal> proposal;
    bool proposal_is_exact = false;
    AgentText proposal_folder;
    Deadline proposed_at;
    // A command that began before this cannot have been meant for the proposal.
    Deadline opened_at;
    // An agent draws afresh after a resize, so a proposal that closes before this time may be back in a moment.
    Size judged_size;
    Deadline redrawn_by;
    std::optional<protocol::Proposal> being_redrawn;
    // When the user was last called to it.
    Deadline notified_at;
    Deadline turn_ended_at;
    // The id of the proposal that the rules are judging or answering.
    std::string left_to_rule;
    // The user is to be called to the open proposal if the rules leave it.
    bool notification_owed = false;
    std::optional<protocol::Denial> last_denial;
    std::uint64_t last_denial_turn = 0;
    TurnDenials turn_denials;
    // What the supervisor has already taken from the watch.
    std::uint64_t dialog_serial = 0;
    std::uint64_t turns_ended = 0;
    // Prompts that are held or being typed, and whether the last one's turn is still to be seen through.
    int held_prompts = 0;
    bool following_turn = false;
    // The prompt that is next or under way came with --no-yolo, which holds even if its sender has gone.
    bool prompt_approves_nothing = false;
    std::optional<TurnOwner> turn_owner;
    // One use of the gate at a time.
    bool gate_taken = false;
    // Its profile is at a usage limit.
    bool limited = false;
    // It has been busy for too long with nothing to show for it.
    bool stalled = false;
    // It has been forgotten, and only a request that was waiting still has it.
    bool removed = false;

    // Notified whenever any of this may have changed.
    Condition changed;
    protocol::SessionInfo announced;

    // Null for the other kind.
    HostLink* host() const { return dynamic_cast<HostLink*>(link.get()); }
    PaneLink* pane() const { return dynamic_cast<PaneLink*>(link.get()); }

    // What the database knows it by. A pane's name is not enough, since another server has one like it.
    const std::string& key() const { return origin == protocol::Origin::found ? record.id : record.name; }
    bool gone() const { return record.ended || removed; }
    bool queued() const { return record.ticket && !gone(); }
    // It has ended, but its program may still be running behind its wrapper.
    bool uncleared() const { return record.ended && record.wrapper.used() && !record.wrapper.cleared; }
    // Its agent can take the conversation up, or copy it.
    bool has_conversation() const;
    bool withholds_approval() const {
        return prompt_approves_nothing || (turn_owner && turn_owner->approving == Approving::nothing);
    }
    // Where its agent is working now.
    Path folder() const;
    // The checkout that its agent set to work in, or else that folder.
    Path workspace() const;
    protocol::State state() const;
    protocol::SessionInfo info() const;
};

// Whoever waits holds one, since a session can be removed meanwhile.
using SessionRef = std::shared_ptr<Session>;

} // namespace muntin::runtime
