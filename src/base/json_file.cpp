#include "base/json_file.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/stream_parser.hpp>
#include <boost/json/value.hpp>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace muntin {
namespace json = boost::json;

struct JsonNode::File {
    std::string name;
    std::string text;
    json::value root;

    [[noreturn]] void fail(std::size_t offset, std::string_view cause) const {
        const auto lines = split(std::string_view(text).substr(0, offset), '\n');
        const auto column = code_points_in(lines.back());
        throw Error(ExitCode::bad_usage, formatted("{}:{}:{}: {}", printable(name), lines.size(), column + 1, cause));
    }
};

namespace {

// Settings files are a few kilobytes.
constexpr std::size_t largest_file = 4 << 20;

// Walks a parsed file in the order that it was written, counting its keys and values.
struct Search {
    const json::value* wanted = nullptr;
    std::string path;
    std::size_t tokens_before = 0;

    bool find_in(const json::value& value) {
        if (&value == wanted)
            return true;
        ++tokens_before;
        const auto find_under = [&](const std::string& step, const json::value& child) {
            const bool found = find_in(child);
            if (found)
                path.insert(0, step);
            return found;
        };
        if (const auto* list = value.if_array()) {
            for (const auto& item : *list) {
                if (find_under(formatted("[{}]", &item - list->data()), item))
                    return true;
            }
        } else if (const auto* object = value.if_object()) {
            for (const auto& member : *object) {
                ++tokens_before;
                if (find_under("." + printable(member.key()), member.value()))
                    return true;
            }
        }
        return false;
    }
};

// These walk text that is known to parse, since the parser itself keeps no positions.
std::size_t skip_blanks(std::string_view text, std::size_t at, std::string_view blanks = " \t\r\n") {
    while ((at = text.find_first_not_of(blanks, at)) < text.size()) {
        const bool block = text.substr(at).starts_with("/*");
        if (!block && !text.substr(at).starts_with("//"))
            return at;
        const auto end = block ? text.find("*/", at + 2) : text.find('\n', at);
        if (end == std::string_view::npos)
            return block ? at : text.size();
        at = end + (block ? 2 : 1);
    }
    return text.size();
}

std::size_t end_of_token(std::string_view text, std::size_t at) {
    if (contains("{[]}", text.substr(at, 1)))
        return at + 1;
    if (text[at] != '"')
        return text.find_first_of(" \t\r\n,]}/", at);
    for (++at; text[at] != '"';)
        at += text[at] == '\\' ? 2 : 1;
    return at + 1;
}

// Where a key or value starts.
std::size_t offset_of_token(std::string_view text, std::size_t tokens_before) {
    constexpr std::string_view between = " \t\r\n,:]}";
    auto at = skip_blanks(text, 0, between);
    for (; tokens_before > 0 && at < text.size(); --tokens_before)
        at = skip_blanks(text, end_of_token(text, at), between);
    return at;
}

// Where a key stands for the second time in one object. The parser would keep only the later value.
std::optional<std::size_t> repeated_key(std::string_view text) {
    std::vector<std::set<std::string>> objects;
    for (std::size_t at = 0; (at = skip_blanks(text, at, " \t\r\n,:")) < text.size();) {
        const auto end = end_of_token(text, at);
        if (text[at] == '{')
            objects.emplace_back();
        else if (text[at] == '}')
            objects.pop_back();
        else if (text.substr(skip_blanks(text, end)).starts_with(':') &&
                 !objects.back().emplace(json::parse(text.substr(at, end - at)).get_string()).second)
            return at;
        at = end;
    }
    return std::nullopt;
}

std::string listed(const std::vector<std::string_view>& names) {
    return join({names.begin(), names.end()}, ", ");
}

// The fewest letters to add, drop or change, whatever their case.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const unsigned char letter : from) {
        auto diagonal = costs[0]++;
        for (std::size_t at = 1; at < costs.size(); ++at) {
            const auto changed =
                diagonal + (std::tolower(letter) != std::tolower(static_cast<unsigned char>(to[at - 1])));
            diagonal = std::exchange(costs[at], std::min({changed, costs[at] + 1, costs[at - 1] + 1}));
        }
    }
    return costs.back();
}

// Ends a message about a word that is none of the names. Empty if it is not near any.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& names) {
    const auto distance = [&](std::string_view name) { return edit_distance(word, name); };
    const auto nearest = std::ranges::min_element(names, {}, distance);
    const bool near = nearest != names.end() && distance(*nearest) <= std::max<std::size_t>(2, word.size() / 3) &&
                      distance(*nearest) < word.size();
    return near ? formatted("; did you mean \"{}\"?", *nearest) : "";
}

} // namespace

JsonNode::JsonNode(std::shared_ptr<const File> file, const json::value& value)
    : m_file(std::move(file)), m_value(&value) {}

JsonNode JsonNode::parse(std::string text, std::string name) {
    text.erase(0, text.size() - without_byte_order_mark(text).size());
    if (skip_blanks(text, 0) == text.size())
        text = "{}";
    const auto file = std::make_shared<File>(File{std::move(name), std::move(text)});

    json::parse_options options;
    options.allow_comments = true;
    options.allow_trailing_commas = true;
    json::stream_parser parser({}, options);
    boost::system::error_code error;
    // After a comment that ends the file, the parser's count is past the end.
    const auto taken = std::min(parser.write(file->text, error), file->text.size());
    if (!error)
        parser.finish(error);
    if (error) {
        // The usual mistake in a rule's pattern.
        const bool escape = std::string_view(file->text).substr(taken - (taken > 0), 2).find('\\') != std::string::npos;
        file->fail(taken, "not valid JSON: " + (escape ? R"(write a backslash as \\)" : error.message()));
    }
    if (const auto at = repeated_key(file->text))
        file->fail(*at, formatted("the key {} is here twice; join the two, or take one out",
                                  printable(file->text.substr(*at, end_of_token(file->text, *at) - *at))));
    file->root = parser.release();
    return {file, file->root};
}

std::string JsonNode::text_of(const Path& path) {
    // Opening one would wait for a writer, and a second reader would find nothing in it.
    if (std::error_code ignored; std::filesystem::is_fifo(path, ignored))
        throw Error(ExitCode::bad_usage, quoted_path(path) + " is a pipe; settings must be in an ordinary file");
    return read_file(path, largest_file);
}

void JsonNode::fail(std::string_view cause) const {
    Search search{m_value};
    search.find_in(m_file->root);
    if (search.path.starts_with('.'))
        search.path.erase(0, 1);
    m_file->fail(offset_of_token(m_file->text, search.tokens_before),
                 formatted("{}{}{}", search.path, search.path.empty() ? "" : ": ", cause));
}

bool JsonNode::is_text() const {
    return m_value->is_string();
}

bool JsonNode::is_list() const {
    return m_value->is_array();
}

bool JsonNode::is_object() const {
    return m_value->is_object();
}

std::string JsonNode::text() const {
    if (!is_text())
        fail("expected text in quotes");
    return std::string(m_value->get_string());
}

std::vector<std::string> JsonNode::texts() const {
    std::vector<std::string> all;
    for (const auto& item : items())
        all.push_back(item.text());
    return all;
}

bool JsonNode::flag() const {
    if (!m_value->is_bool())
        fail("expected true or false");
    return m_value->get_bool();
}

std::int64_t JsonNode::integer(std::int64_t least, std::int64_t most) const {
    const auto* number = m_value->if_int64();
    if (!number || *number < least || *number > most)
        fail(formatted("expected a whole number from {} to {}", least, most));
    return *number;
}

std::size_t JsonNode::choice(const std::vector<std::string_view>& choices) const {
    const auto found = std::ranges::find(choices, text());
    if (found == choices.end())
        fail(formatted("{} is not one of: {}{}", quoted_text(text()), listed(choices), suggestion(text(), choices)));
    return found - choices.begin();
}

std::vector<JsonNode> JsonNode::items() const {
    if (!is_list())
        fail("expected a list in [ ]");
    std::vector<JsonNode> all;
    for (const auto& item : m_value->get_array())
        all.push_back({m_file, item});
    return all;
}

const json::object& JsonNode::object() const {
    if (!is_object())
        fail("expected an object in { }");
    return m_value->get_object();
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members() const {
    std::vector<std::pair<std::string, JsonNode>> all;
    for (const auto& member : object())
        all.emplace_back(member.key(), JsonNode(m_file, member.value()));
    return all;
}

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
    const auto* found = object().if_contains(key);
    return found && !found->is_null() ? std::optional(JsonNode(m_file, *found)) : std::nullopt;
}

JsonNode JsonNode::at(std::string_view key) const {
    auto found = find(key);
    if (!found)
        fail(formatted("the key \"{}\" is missing", key));
    return std::move(*found);
}

void JsonNode::allow_keys(const std::vector<std::string_view>& keys) const {
    for (const auto& member : object()) {
        if (std::ranges::find(keys, std::string_view(member.key())) == keys.end())
            JsonNode(m_file, member.value())
                .fail("unknown key; the keys here are: " + listed(keys) + suggestion(member.key(), keys));
    }
}

} // namespace muntin
