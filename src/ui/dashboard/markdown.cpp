#include "base/format.hpp"
#include "base/text.hpp"
#include "ui/dashboard/page.hpp"
#include "vt/line_text.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

namespace muntin::ui {
namespace {

// The parser takes quadratic time on some texts, and no real reply is longer.
constexpr std::size_t longest_markdown = 32 << 10;
// Lists and quotations that lie deeper are not indented any further.
constexpr std::size_t deepest_margin = 8;
// A wider table would wrap in a pane of the usual width, and is shown as one record after another.
constexpr int widest_table = 78;

using Phrases = std::vector<Phrase>;
using TableRow = std::vector<Phrases>;

int columns_in(const Phrases& phrases) {
    int columns = 0;
    for (const auto& phrase : phrases)
        columns += vt::columns_of(printable(phrase.text));
    return columns;
}

// It is told of each node as a walk enters and leaves it, since recursion would let a text exhaust the stack.
class MarkdownWriter {
public:
    explicit MarkdownWriter(Page& page) : m_page(page) {}

    void enter(cmark_node* node) {
        const std::string_view type = cmark_node_get_type_string(node);
        const auto* literal = cmark_node_get_literal(node);
        if (stands_apart(node))
            end_line();
        if (type == "text" || type == "html_inline") {
            write(literal, m_looks.back());
        } else if (type == "code") {
            write(literal, {.role = Role::keys, .bold = m_looks.back().bold});
        } else if (type == "softbreak" || type == "linebreak") {
            end_line();
        } else if (type == "code_block" || type == "html_block") {
            for (const auto& line : plain_lines(literal))
                add_line({{"  " + line, {.role = type == "code_block" ? Role::keys : Role::plain}}}, false);
        } else if (type == "thematic_break") {
            add_line({{"────────", {.dim = true}}});
        } else {
            open(node, type);
        }
    }

    void leave(cmark_node* node) {
        const std::string_view type = cmark_node_get_type_string(node);
        if (type == "paragraph" || type == "heading") {
            end_line();
        } else if (type == "link" || type == "image") {
            if (const std::string_view address = cmark_node_get_url(node);
                m_line.empty() || m_line.back().text != address)
                write(formatted(" ({})", address), {.dim = true});
        } else if (type == "item" || type == "block_quote") {
            if (!cmark_node_first_child(node))
                end_line();
            m_margins.pop_back();
        } else if (type == "list") {
            m_numbers.pop_back();
        } else if (type == "table_cell") {
            m_table.back().push_back(std::exchange(m_line, {}));
        } else if (type == "table") {
            add_table(std::exchange(m_table, {}));
        }
        m_looks.pop_back();
    }

private:
    struct Margin {
        // This is used once, and then becomes `rest`.
        std::string next;
        std::string rest;
    };

    // A blank line comes between two blocks, unless they are in a list that was written without any.
    static bool stands_apart(cmark_node* node) {
        if (!cmark_node_previous(node))
            return false;
        auto* parent = cmark_node_parent(node);
        switch (cmark_node_get_type(parent)) {
        case CMARK_NODE_DOCUMENT:
        case CMARK_NODE_BLOCK_QUOTE: return true;
        case CMARK_NODE_LIST: return cmark_node_get_list_tight(parent) == 0;
        case CMARK_NODE_ITEM: return cmark_node_get_list_tight(cmark_node_parent(parent)) == 0;
        default: return false;
        }
    }

    void open(cmark_node* node, std::string_view type) {
        auto look = m_looks.back();
        look.bold |= type == "strong" || type == "heading" || type == "table_header";
        look.italic |= type == "emph";
        look.underline |= type == "link" || cmark_node_get_heading_level(node) == 1;
        m_looks.push_back(look);
        if (type == "block_quote") {
            m_margins.push_back({"│ ", "│ "});
        } else if (type == "list") {
            m_numbers.push_back(cmark_node_get_list_start(node));
        } else if (type == "item") {
            const bool numbered = cmark_node_get_list_type(cmark_node_parent(node)) == CMARK_ORDERED_LIST;
            const auto marker = numbered ? formatted("{}. ", m_numbers.back()++) : "• ";
            m_margins.push_back({marker, std::string(vt::columns_of(marker), ' ')});
        } else if (type == "table_header" || type == "table_row") {
            m_table.emplace_back();
        }
    }

    void write(std::string text, Look look) {
        std::ranges::replace_if(
            text, [](char byte) { return byte == '\t' || byte == '\n'; }, ' ');
        m_line.push_back({std::move(text), look});
    }

    void end_line() { add_line(std::exchange(m_line, {})); }

    // Code does not hang, so that a copy of a long line is that line.
    void add_line(Phrases phrases, bool hangs = true) {
        std::string first;
        std::string rest;
        for (std::size_t depth = 0; depth < std::min(m_margins.size(), deepest_margin); ++depth) {
            first += std::exchange(m_margins[depth].next, m_margins[depth].rest);
            rest += m_margins[depth].rest;
        }
        phrases.insert(phrases.begin(), {first, {.dim = true}});
        m_page.push_back({std::move(phrases), hangs ? rest : ""});
    }

    void add_table(const std::vector<TableRow>& rows) {
        std::vector<int> widths(rows.front().size());
        for (const auto& row : rows) {
            for (std::size_t column = 0; column < std::min(row.size(), widths.size()); ++column)
                widths[column] = std::max(widths[column], columns_in(row[column]) + 2);
        }
        const int width = std::accumulate(widths.begin(), widths.end(), -2);
        if (width > widest_table && rows.size() > 1)
            return add_records(rows);
        for (const auto& row : rows) {
            Phrases line;
            for (std::size_t column = 0; column < std::min(row.size(), widths.size()); ++column) {
                if (column > 0)
                    line.push_back({std::string(widths[column - 1] - columns_in(row[column - 1]), ' ')});
                line.insert(line.end(), row[column].begin(), row[column].end());
            }
            add_line(std::move(line));
        }
    }

    void add_records(const std::vector<TableRow>& rows) {
        const auto& names = rows.front();
        for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
            if (row > rows.begin() + 1)
                add_line({});
            for (std::size_t column = 0; column < std::min(row->size(), names.size()); ++column) {
                if ((*row)[column].empty())
                    continue;
                // A name is repeated for each row, so a long one is cut.
                std::string name;
                for (const auto& phrase : names[column])
                    name += phrase.text;
                Phrases line{{std::string(vt::fitting_prefix(printable(name), widest_table / 2)), {.bold = true}},
                             {name.empty() ? "" : ": "}};
                line.insert(line.end(), (*row)[column].begin(), (*row)[column].end());
                add_line(std::move(line));
            }
        }
    }

    Page& m_page;
    Phrases m_line;
    std::vector<Look> m_looks{Look()};
    std::vector<Margin> m_margins;
    // For each list that is open, this has the number of its next item.
    std::vector<std::int64_t> m_numbers;
    std::vector<TableRow> m_table;
};

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

} // namespace

void add_markdown(Page& page, std::string_view markdown) {
    if (markdown.size() > longest_markdown)
        return add_lines(page, markdown);
    ::cmark_gfm_core_extensions_ensure_registered();
    const Owned<cmark_parser> parser(::cmark_parser_new(CMARK_OPT_DEFAULT), ::cmark_parser_free);
    ::cmark_parser_attach_syntax_extension(parser.get(), ::cmark_find_syntax_extension("table"));
    ::cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
    const Owned<cmark_node> document(::cmark_parser_finish(parser.get()), ::cmark_node_free);
    const Owned<cmark_iter> walk(::cmark_iter_new(document.get()), ::cmark_iter_free);
    MarkdownWriter writer(page);
    for (auto event = ::cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE; event = ::cmark_iter_next(walk.get())) {
        auto* node = ::cmark_iter_get_node(walk.get());
        event == CMARK_EVENT_ENTER ? writer.enter(node) : writer.leave(node);
    }
}

} // namespace muntin::ui
