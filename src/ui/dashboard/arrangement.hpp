#pragma once

#include "ui/dashboard/model.hpp"

namespace muntin::ui {

// Where each part of the dashboard lies. Nothing here depends on a session's state, so no news can resize one.
struct Arrangement {
    struct Tile {
        // The id is empty when there is no session to show.
        std::string session_id;
        Rect frame;
        Rect inside;
    };

    struct ListRow {
        // A group's heading has no session.
        const protocol::SessionInfo* session = nullptr;
        Group group = Group::live;
        Rect area;
    };

    struct TabLabel {
        const Tab* tab;
        Rect area;
    };

    Size size;
    // A narrow dashboard is one column, with the list as a strip above the pane.
    bool narrow = false;
    Rect header;
    Rect list;
    Rect hints;
    // The built-in pane has this size when it shows one session.
    Size pane_size;
    std::vector<Tile> tiles;
    // The tabs lie on the bottom border of the selected tile, where there is room for them.
    std::vector<TabLabel> tabs;
    // These are the rows in sight. They point into the model.
    std::vector<ListRow> rows;
};

Arrangement arrange(const Model& model, Size size);

} // namespace muntin::ui
