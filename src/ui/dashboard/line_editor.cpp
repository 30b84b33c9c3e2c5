#include "ui/dashboard/line_editor.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "vt/input_encoder.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <utility>

namespace muntin::ui {
namespace {

namespace key = vt::key;
using vt::modifier::alt;
using vt::modifier::control;
using vt::modifier::shift;

constexpr std::size_t longest_history = 200;
constexpr std::string_view blanks = " \t\n";

} // namespace

bool LineEditor::press(vt::KeyEvent key) {
    const auto is = [&](std::initializer_list<vt::KeyEvent> keys) {
        return std::count(keys.begin(), keys.end(), key) > 0;
    };
    if (is({{key::left}, {'b', control}}))
        m_cursor = previous_character();
    else if (is({{key::right}, {'f', control}}))
        m_cursor = next_character();
    else if (is({{key::left, control}, {key::left, alt}, {'b', alt}}))
        m_cursor = previous_word();
    else if (is({{key::right, control}, {key::right, alt}, {'f', alt}}))
        m_cursor = next_word();
    else if (is({{key::home}, {'a', control}}))
        m_cursor = 0;
    else if (is({{key::end}, {'e', control}}))
        m_cursor = m_text.size();
    else if (is({{key::backspace}, {'h', control}})) {
        const auto from = previous_character();
        m_text.erase(from, std::exchange(m_cursor, from) - from);
    } else if (is({{key::del}, {'d', control}}))
        m_text.erase(m_cursor, next_character() - m_cursor);
    else if (is({{'w', control}, {key::backspace, alt}}))
        kill(previous_word(), m_cursor);
    else if (is({{'d', alt}}))
        kill(m_cursor, next_word());
    else if (is({{'u', control}}))
        kill(0, m_cursor);
    else if (is({{'k', control}}))
        kill(m_cursor, m_text.size());
    else if (is({{'y', control}}))
        insert(m_killed);
    else if (is({{key::up}, {'p', control}, {key::down}, {'n', control}}))
        recall(is({{key::up}, {'p', control}}) ? -1 : 1);
    else if (is({{key::enter, alt}, {key::enter, shift}, {'j', control}}))
        insert("\n");
    else if (key.modifiers == 0 && key.code >= key::space && key.code < key::insert) {
        std::string character;
        vt::encode_input(key, {}, character);
        insert(character);
    } else
        return false;
    return true;
}

void LineEditor::insert(std::string_view text) {
    // Terminals paste a line break as CR, or as it was copied.
    auto valid = valid_utf8(text);
    boost::replace_all(valid, "\r\n", "\n");
    std::replace(valid.begin(), valid.end(), '\r', '\n');
    m_text.insert(m_cursor, valid);
    m_cursor += valid.size();
}

void LineEditor::remember(std::string text) {
    m_history.back() = std::move(text);
    m_history.emplace_back();
    if (m_history.size() > longest_history)
        m_history.erase(m_history.begin());
    m_recalled = m_history.size() - 1;
}

std::string LineEditor::take() {
    auto text = m_text;
    remember(text);
    clear();
    return text;
}

void LineEditor::set(std::string_view text) {
    m_text.clear();
    m_cursor = 0;
    insert(text);
}

void LineEditor::kill(std::size_t from, std::size_t to) {
    if (from == to)
        return;
    m_killed = m_text.substr(from, to - from);
    m_text.erase(from, to - from);
    m_cursor = from;
}

void LineEditor::recall(int step) {
    const auto wanted = m_recalled + step;
    if (wanted >= m_history.size())
        return;
    if (m_recalled + 1 == m_history.size())
        m_history.back() = m_text;
    m_recalled = wanted;
    set(m_history[wanted]);
}

std::size_t LineEditor::previous_character() const {
    auto at = m_cursor - std::min<std::size_t>(m_cursor, 1);
    while (at > 0 && is_continuation(m_text[at]))
        --at;
    return at;
}

std::size_t LineEditor::next_character() const {
    auto at = std::min(m_cursor + 1, m_text.size());
    while (at < m_text.size() && is_continuation(m_text[at]))
        ++at;
    return at;
}

std::size_t LineEditor::previous_word() const {
    const auto before = std::string_view(m_text).substr(0, m_cursor);
    return before.substr(0, before.find_last_not_of(blanks) + 1).find_last_of(blanks) + 1;
}

std::size_t LineEditor::next_word() const {
    return std::min(m_text.size(), m_text.find_first_of(blanks, m_text.find_first_not_of(blanks, m_cursor)));
}

} // namespace muntin::ui
