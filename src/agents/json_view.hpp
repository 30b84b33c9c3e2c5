#pragma once

#include <boost/json/fwd.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muntin::agents {

// Looks into JSON that an agent wrote. Its formats change without notice, so whatever is missing,
// or of another type, reads as empty. A view keeps its document alive.
class JsonView {
public:
    JsonView() = default;
    // Empty if the text is not JSON.
    static JsonView parse(std::string_view text);

    explicit operator bool() const;
    JsonView operator[](std::string_view key) const;
    std::vector<JsonView> items() const;

    std::string_view text() const;
    std::optional<double> number() const;
    bool flag() const;
    std::string serialized() const;

    bool operator==(std::string_view other) const { return text() == other; }

    // Null if it is empty.
    const boost::json::value* value() const { return m_value.get(); }

private:
    JsonView child(const boost::json::value* value) const;

    std::shared_ptr<const boost::json::value> m_value;
};

// The text of a string, or of the blocks in a list that have a "text" and are not thoughts.
std::string text_of_content(const JsonView& content);

// A JSON list of these strings.
std::string json_list(const std::vector<std::string>& texts);

} // namespace muntin::agents
