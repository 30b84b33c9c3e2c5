#include "agents/json_view.hpp"

#include "base/text.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace muntin::agents {
namespace json = boost::json;

JsonView JsonView::parse(std::string_view text) {
    json::parse_options options;
    // A tool's input can nest deeper than the default allows.
    options.max_depth = 128;
    boost::system::error_code ignored;
    JsonView view;
    view.m_value = std::make_shared<const json::value>(json::parse(text, ignored, {}, options));
    return view;
}

JsonView JsonView::child(const json::value* value) const {
    JsonView view;
    view.m_value = {m_value, value};
    return view;
}

JsonView::operator bool() const {
    return m_value && !m_value->is_null();
}

JsonView JsonView::operator[](std::string_view key) const {
    return m_value && m_value->is_object() ? child(m_value->get_object().if_contains(key)) : JsonView();
}

std::vector<JsonView> JsonView::items() const {
    std::vector<JsonView> all;
    if (m_value && m_value->is_array()) {
        for (const auto& item : m_value->get_array())
            all.push_back(child(&item));
    }
    return all;
}

std::string_view JsonView::text() const {
    return m_value && m_value->is_string() ? std::string_view(m_value->get_string()) : std::string_view();
}

std::optional<double> JsonView::number() const {
    return m_value && m_value->is_number() ? std::optional(m_value->to_number<double>()) : std::nullopt;
}

bool JsonView::flag() const {
    return m_value && m_value->is_bool() && m_value->get_bool();
}

std::string JsonView::serialized() const {
    return *this ? json::serialize(*m_value) : "";
}

std::string text_of_content(const JsonView& content) {
    std::vector<std::string> parts;
    for (const auto& block : content.items()) {
        if (!block["text"].text().empty() && !block["thought"].flag())
            parts.emplace_back(block["text"].text());
    }
    return parts.empty() ? std::string(content.text()) : join(parts, "\n\n");
}

std::string json_list(const std::vector<std::string>& texts) {
    return json::serialize(json::array(texts.begin(), texts.end()));
}

} // namespace muntin::agents
