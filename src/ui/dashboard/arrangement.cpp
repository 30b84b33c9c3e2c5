#include "ui/dashboard/arrangement.hpp"

#include "protocol/host_messages.hpp"
#include "ui/dashboard/race_tiles.hpp"
#include "vt/line_text.hpp"

#include <algorithm>

namespace muntin::ui {
namespace {

constexpr int narrowest_with_list = 45;

// In a tall narrow terminal, as beside a layout's agents, the list and the pane would be unreadable side by side.
bool is_upright(Size size) {
    return size.columns >= 30 && size.columns < 72 && size.rows >= 30;
}

Rect inside_of(Rect frame, bool narrow) {
    const int side = narrow ? 0 : 1;
    return {{frame.origin.column + side, frame.origin.row + 1},
            {std::max(0, frame.size.columns - 2 * side), std::max(0, frame.size.rows - 1 - side)}};
}

// The dashboard is already in sight, so its own leaf is left out.
std::optional<adapters::Layout> without_dashboard(adapters::Layout shape, const std::vector<config::LayoutLeaf>& leaves,
                                                  std::size_t& next_leaf) {
    if (shape.children.empty())
        return leaves[next_leaf++].session.empty() ? std::nullopt : std::optional(shape);
    for (auto& child : std::exchange(shape.children, {})) {
        if (auto kept = without_dashboard(std::move(child), leaves, next_leaf))
            shape.children.push_back(*std::move(kept));
    }
    return shape.children.empty() ? std::nullopt : std::optional(shape);
}

// Of more sessions than a built-in layout can show readably, keeps the page that has the selected one.
void keep_one_page(std::vector<Arrangement::Tile>& tiles, const Model& model, std::string_view layout, Size size) {
    const auto readable = [&](std::size_t count) {
        return std::ranges::all_of(adapters::leaf_rects(adapters::built_in_layout(layout, count).value(), size),
                                   [](const Rect& rect) { return rect.size.columns > 16 && rect.size.rows > 3; });
    };
    std::size_t page = 1;
    while (page < tiles.size() && readable(page + 1))
        ++page;
    const auto selected = std::ranges::find(tiles, model.selected()->id, &Arrangement::Tile::session_id);
    if (selected != tiles.end())
        tiles.erase(tiles.begin(), selected - (selected - tiles.begin()) % static_cast<std::ptrdiff_t>(page));
    tiles.resize(std::min(tiles.size(), page));
}

std::vector<Arrangement::Tile> tiles_of(const Model& model, const config::SavedLayout& tiling, Rect area) {
    const auto& sessions = model.sessions();
    std::vector<Arrangement::Tile> tiles;
    std::optional<adapters::Layout> shape;
    // Each tile has its own border, so it also takes the divider after it.
    const Size divided{area.size.columns - 1, area.size.rows - 1};
    if (tiling.leaves.empty()) {
        for (const auto& session : sessions) {
            if (group_of(session) == protocol::Group::live)
                tiles.push_back({session.id});
        }
        if (!tiles.empty()) {
            keep_one_page(tiles, model, tiling.name, divided);
            shape = adapters::built_in_layout(tiling.name, tiles.size());
        }
    } else {
        for (const auto& leaf : tiling.leaves) {
            const auto session = std::ranges::find(sessions, leaf.session, &protocol::SessionInfo::name);
            if (!leaf.session.empty())
                tiles.push_back({session == sessions.end() ? "" : session->id});
        }
        std::size_t next_leaf = 0;
        shape = without_dashboard(tiling.shape, tiling.leaves, next_leaf);
    }
    if (!shape)
        return {};

    const auto rects = adapters::leaf_rects(*shape, divided);
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        const auto& [origin, size] = rects[index];
        if (!rects[index].empty())
            tiles[index].frame = {{area.origin.column + origin.column, area.origin.row + origin.row},
                                  {size.columns + 1, size.rows + 1}};
        tiles[index].inside = inside_of(tiles[index].frame, false);
    }
    return tiles;
}

using Rows = std::vector<Arrangement::ListRow>;

// The list gets a third of the width, but takes none that the pane needs to be as wide as a session.
int usual_list_width(int columns) {
    constexpr int narrowest_useful = 30;
    const int spare = columns - protocol::smallest_automatic_size.columns - 2;
    if (spare < narrowest_useful)
        return std::clamp(columns * 2 / 5, 18, narrowest_useful + 2);
    return std::min(spare, std::clamp(columns / 3, 38, 72));
}

Arrangement arrange_sidebar(const Model& model, Arrangement result, Rect body) {
    const int details = body.size.rows >= 20 ? std::min(12, body.size.rows / 4) : 0;
    result.narrow = false;
    result.list = {body.origin, {body.size.columns, body.size.rows - details}};
    result.details = {{0, result.list.bottom()}, {body.size.columns, details}};
    result.rows = column_rows(model, result.list);
    result.pane_size = protocol::smallest_automatic_size;
    return result;
}

std::vector<Arrangement::TabLabel> tabs_on(Rect frame) {
    std::vector<Arrangement::TabLabel> tabs;
    int left = frame.origin.column + 2;
    for (const auto& each : all_tabs()) {
        const int width = vt::columns_of(each.name) + 2;
        tabs.push_back({&each, {{left, frame.bottom() - 1}, {width, 1}}});
        left += width + 1;
    }
    return left < frame.right() && frame.size.rows > 1 ? tabs : std::vector<Arrangement::TabLabel>();
}

Rows strip_rows(const Model& model, Rect strip) {
    constexpr int longest_name = 14;
    const auto* selected = model.selected();
    Rows rows;
    int end = 0;
    int shift = 0;
    for (const auto& session : model.sessions()) {
        const int width = std::min(vt::columns_of(shown_name(session)), longest_name) + (session.queued() ? 5 : 4);
        rows.push_back({.session = &session, .area = {{end, strip.origin.row}, {width, strip.size.rows}}});
        end += width;
        if (&session == selected)
            shift = std::max(0, end - std::max(width, strip.size.columns));
    }
    for (auto& row : rows)
        row.area.origin.column -= shift;
    std::erase_if(rows, [&](const auto& row) { return !strip.contains(row.area.origin); });
    return rows;
}

} // namespace

Arrangement arrange(const Model& model, Size size) {
    Arrangement result{.size = size, .narrow = size.columns < narrowest_with_list && !is_upright(size)};
    // In a very short terminal the session matters more than the header.
    const int top = size.rows >= 6 ? 1 : 0;
    result.header = {{0, 0}, {size.columns, top}};
    result.hints = {{0, size.rows - 1}, {size.columns, 1}};
    const int height = std::max(0, size.rows - top - 1);
    if (model.sidebar)
        return arrange_sidebar(model, result, {{0, top}, {size.columns, height}});

    Rect frame;
    if (result.narrow) {
        const int strip = std::min(1, height);
        result.list = {{0, top}, {size.columns, strip}};
        frame = {{0, top + strip}, {size.columns, height - strip}};
    } else if (is_upright(size)) {
        const int rows = std::clamp(height * 2 / 5 + model.list_adjustment, 4, height - 12);
        result.list = {{0, top}, {size.columns, rows}};
        frame = {{0, top + rows}, {size.columns, height - rows}};
    } else {
        const int width = std::clamp(usual_list_width(size.columns) + model.list_adjustment, 12, size.columns - 20);
        result.list = {{0, top}, {width, height}};
        frame = {{width, top}, {size.columns - width, height}};
    }
    result.pane_size = clamp_screen(inside_of(frame, result.narrow).size);
    if (model.mode().fills_screen())
        return result;
    result.rows = result.narrow ? strip_rows(model, result.list) : column_rows(model, result.list);

    const auto selected_id = model.selected() ? model.selected()->id : "";
    if (const auto tiling = model.tiling ? model.tiling : race_layout(model, frame.size);
        tiling && !result.narrow && height > 2)
        result.tiles = tiles_of(model, *tiling, frame);
    // A session that is not among the tiles is shown alone while it is selected.
    if (std::ranges::count(result.tiles, selected_id, &Arrangement::Tile::session_id) == 0)
        result.tiles = {{selected_id, frame, inside_of(frame, result.narrow)}};
    const bool has_tabs = !result.narrow && model.keys.named(action::next_tab).why_not(model).empty();
    for (const auto& tile : result.tiles) {
        if (has_tabs && tile.session_id == selected_id)
            result.tabs = tabs_on(tile.frame);
    }
    return result;
}

} // namespace muntin::ui
