#pragma once

#include "base/files.hpp"

#include <boost/json/fwd.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace muntin {

// A value in a JSON file that a person wrote; comments, trailing commas and a BOM are allowed.
// A file with no value in it is an empty object, and a key that is given twice is a mistake.
// Every mistake is a bad_usage Error such as "config.json:7:21: rules[0].action: expected text".
// A node keeps its file's contents alive.
class JsonNode {
public:
    // `name` is what errors call the file.
    static JsonNode parse(std::string text, std::string name);
    static JsonNode read(const Path& path) { return parse(text_of(path), path); }
    static std::string text_of(const Path& path);

    bool is_text() const;
    bool is_list() const;
    bool is_object() const;

    std::string text() const;
    std::vector<std::string> texts() const;
    bool flag() const;
    std::int64_t integer(std::int64_t least, std::int64_t most) const;
    // The position of this text among the choices.
    std::size_t choice(const std::vector<std::string_view>& choices) const;
    std::vector<JsonNode> items() const;

    // In the order written.
    std::vector<std::pair<std::string, JsonNode>> members() const;
    // Nothing if the key is missing or null.
    std::optional<JsonNode> find(std::string_view key) const;
    JsonNode at(std::string_view key) const;
    // Fails at the first key that is not one of these.
    void allow_keys(const std::vector<std::string_view>& keys) const;

    // Reports a mistake at this value.
    [[noreturn]] void fail(std::string_view cause) const;

    const boost::json::value& value() const { return *m_value; }

private:
    struct File;
    JsonNode(std::shared_ptr<const File> file, const boost::json::value& value);

    const boost::json::object& object() const;

    std::shared_ptr<const File> m_file;
    const boost::json::value* m_value;
};

} // namespace muntin
