#pragma once

#include "base/loop.hpp"
#include "protocol/session_info.hpp"
#include "ui/dashboard/answer_sheet.hpp"
#include "ui/dashboard/create_form.hpp"
#include "ui/dashboard/picker.hpp"

namespace muntin::ui {

// A key that comes sooner after its question cannot have been meant for it.
inline constexpr Duration time_to_be_seen = std::chrono::milliseconds(300);

// How far text that may not fit has been scrolled. Drawing it sets both to what is really shown.
struct Scroll {
    int first_row = 0;
    int visible_rows = 1;

    // False for an action that does not scroll. No step is so long that it skips a row.
    bool follow(std::optional<Action> action);
};

// What the next key means.
namespace mode {
struct Browsing {};
// Keys belong to the selected session's program.
struct InPane {};
struct Help {
    // Nothing while all of it fits.
    std::optional<Scroll> scroll;
};
struct Confirming {
    Action action;
    std::optional<protocol::SessionInfo> session;
};
struct Picking {
    Action action;
    Picker picker;
};
struct Creating {
    CreateForm form;
};
struct Searching {
    LineEditor text;
};
// The prompt goes to this session, whatever becomes of the selection.
struct Typing {
    protocol::SessionInfo session;
};
struct Answering {
    protocol::Proposal proposal;
    AnswerSheet sheet;
    // While the user writes an answer of their own, or a reason for refusing.
    std::optional<LineEditor> words;
    Scroll scroll;
    // An answer is on its way, and may bring the next question up.
    bool sent = false;
};
} // namespace mode

using Mode = std::variant<mode::Browsing, mode::InPane, mode::Help, mode::Confirming, mode::Picking, mode::Creating,
                          mode::Searching, mode::Typing, mode::Answering>;

} // namespace muntin::ui
