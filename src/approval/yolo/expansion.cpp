#include "approval/yolo/expansion.hpp"

#include "approval/yolo/files.hpp"
#include "base/scope_exit.hpp"
#include "base/text.hpp"

#include <fnmatch.h>
#include <glob.h>

#include <algorithm>

// While a field is built, a backslash stands before each byte that would be special but for its quotes.
namespace muntin::approval {
namespace {

constexpr auto npos = std::string::npos;

constexpr std::string_view special_bytes = "\\*?[{},~";

std::string escaped(std::string_view text, std::string_view special = special_bytes) {
    std::string field;
    for (const char byte : text) {
        if (special.find(byte) != npos)
            field += '\\';
        field += byte;
    }
    return field;
}

std::string unescaped(std::string_view field) {
    std::string text;
    for (std::size_t at = 0; at < field.size(); ++at)
        text += field[at] == '\\' && at + 1 < field.size() ? field[++at] : field[at];
    return text;
}

std::size_t find_bare(std::string_view field, std::string_view bytes, std::size_t from = 0) {
    for (auto at = from; at < field.size(); at += field[at] == '\\' ? 2 : 1) {
        if (bytes.find(field[at]) != npos)
            return at;
    }
    return npos;
}

// Expands the first innermost pair of braces that is a list or a range. Returns nothing if there is none.
Arguments brace_alternatives(const std::string& field) {
    auto open = npos;
    for (auto at = find_bare(field, "{}"); at != npos; at = find_bare(field, "{}", at + 1)) {
        if (field[at] == '{' || open == npos) {
            open = field[at] == '{' ? at : npos;
            continue;
        }
        const auto inside = field.substr(open + 1, at - open - 1);
        const auto with = [&](const std::string& part) { return field.substr(0, open) + part + field.substr(at + 1); };
        Arguments all;
        std::size_t start = 0;
        for (auto comma = find_bare(inside, ","); comma != npos; comma = find_bare(inside, ",", start = comma + 1))
            all.push_back(with(inside.substr(start, comma - start)));
        if (!all.empty())
            all.push_back(with(inside.substr(start)));
        else if (contains(inside, ".."))
            all.push_back(with(inside.find_first_not_of("0123456789.") == npos ? mark::plain : mark::unknown));
        if (!all.empty())
            return all;
    }
    return {};
}

bool takes_each_element(const Piece& piece) {
    return piece.kind == Piece::Kind::variable &&
           (piece.text == "@" ? piece.modifier.empty() : piece.modifier == "[@]");
}

std::string with_blanks_between_elements(std::string value) {
    std::ranges::replace(value, mark::element[0], ' ');
    return value.erase(0, 1);
}

// Separators are followed only where they split the value just as blanks do.
Arguments split_by(std::string_view value, const std::string& separators) {
    const bool as_blanks =
        value.find_first_of(trimmed(separators)) == npos && (contains(separators, " ") || !contains(value, " "));
    return as_blanks ? fields_of(value) : Arguments{mark::unknown};
}

// For ${name%wildcard} and ${name#wildcard}, and their greedy forms.
std::string trimmed_by(const std::string& value, const std::string& modifier) {
    constexpr std::size_t longest = 1024;
    if (value.size() > longest)
        return mark::unknown;
    const bool from_end = modifier[0] == '%';
    const bool greedy = modifier.size() > 1 && modifier[1] == modifier[0];
    const auto wildcard = modifier.substr(greedy ? 2 : 1);
    for (std::size_t step = 0; step <= value.size(); ++step) {
        const auto length = greedy ? value.size() - step : step;
        const auto cut = from_end ? value.size() - length : length;
        if (fnmatch(wildcard.c_str(), (from_end ? value.substr(cut) : value.substr(0, cut)).c_str(), 0) == 0)
            return from_end ? value.substr(0, cut) : value.substr(cut);
    }
    return value;
}

} // namespace

std::string Expander::value_of(const Piece& piece) const {
    if (piece.kind == Piece::Kind::number)
        return mark::plain;
    if (piece.kind == Piece::Kind::output && piece.command && *piece.command < m_outputs.size())
        return std::string(trimmed(m_outputs[*piece.command]));
    const auto found = m_values.find(piece.text);
    if (piece.kind != Piece::Kind::variable || found == m_values.end() || contains(piece.modifier, "$"))
        return mark::unknown;
    const auto& value = found->second;
    const auto& modifier = piece.modifier;
    // Assigning one value to an array leaves its other elements, so only a list tells them all.
    if (takes_each_element(piece) && (value.empty() || (piece.quoted && value.starts_with(mark::element))))
        return value;
    // Shells differ on which elements a bare name or a number stands for.
    if (value.starts_with(mark::element))
        return takes_each_element(piece) || modifier == "[*]" ? with_blanks_between_elements(value) : mark::unknown;
    if (modifier.empty() || modifier == "[0]" || modifier.starts_with(":?"))
        return value;
    if (modifier.starts_with(":-"))
        return value.empty() ? modifier.substr(2) : value;
    return is_known(value) && (modifier[0] == '%' || modifier[0] == '#') ? trimmed_by(value, modifier) : mark::unknown;
}

std::string Expander::text(const Word& word) const {
    std::string text;
    for (const auto& piece : word.pieces) {
        auto part = piece.kind == Piece::Kind::text ? piece.text : value_of(piece);
        if (part.starts_with(mark::element))
            part = with_blanks_between_elements(part);
        if (const auto tilde = part.find("=~/"); tilde != npos && piece.kind == Piece::Kind::text && !piece.quoted)
            part.replace(tilde + 1, 1, m_call.inspection.home);
        else if (part.ends_with("=~") && !piece.quoted)
            part.replace(part.size() - 1, 1, m_call.inspection.home);
        text += part;
    }
    m_call.inspection.spend(text.size() >> 10);
    return text;
}

Arguments Expander::fields(Words words) const {
    Arguments all;
    for (const auto& word : words)
        add_fields(word, all);
    return all;
}

void Expander::add_fields(const Word& word, Arguments& all) const {
    std::optional<std::string> field;
    const auto end_field = [&] {
        if (field)
            add_matches(*std::exchange(field, std::nullopt), all);
    };
    const auto add_parts = [&](const auto& parts, bool joins, std::string_view special) {
        for (const auto& part : parts) {
            if (!std::exchange(joins, false))
                end_field();
            field = field.value_or("") + escaped(part, special);
        }
    };
    for (const auto& piece : word.pieces) {
        const bool is_text = piece.kind == Piece::Kind::text;
        const auto value = is_text ? piece.text : value_of(piece);
        m_call.inspection.spend(value.size() >> 10);
        // An empty list in quotes is no word at all.
        if (takes_each_element(piece) && value.empty() && word.pieces.size() == 2 && field == "") {
            field.reset();
        } else if (value.starts_with(mark::element)) {
            add_parts(split(std::string_view(value).substr(1), mark::element[0]), true, special_bytes);
        } else if (is_text || piece.quoted) {
            field = field.value_or("") + (piece.quoted ? escaped(value) : value);
        } else {
            add_parts(split_by(value, m_values.at("IFS")), !value.starts_with(' '), "\\{},~");
            if (value.ends_with(' '))
                end_field();
        }
    }
    end_field();
}

void Expander::add_matches(const std::string& field, Arguments& all) const {
    auto& inspection = m_call.inspection;
    inspection.spend(1 + (field.size() >> 8));
    constexpr std::ptrdiff_t most_braces = 16;
    if (std::ranges::count(field, '{') > most_braces && find_bare(field, "{") != npos)
        return all.push_back(mark::unknown);
    if (const auto alternatives = brace_alternatives(field); !alternatives.empty()) {
        for (const auto& alternative : alternatives)
            add_matches(alternative, all);
        return;
    }
    if (field.starts_with('~')) {
        const bool own = field.size() == 1 || field[1] == '/';
        const auto rest = field.substr(std::min(field.find('/'), field.size()));
        return add_matches((own ? escaped(inspection.home.native()) : mark::unknown) + rest, all);
    }
    const auto first = find_bare(field, "*?[");
    const Path text = unescaped(field);
    if (first == npos || !is_known((m_call.folder / text).native()) || inspection.in_container)
        return all.push_back(first == npos || text.is_absolute() ? text.native() : text.native() + mark::unknown);
    add_files(field, first, all);
}

void Expander::add_files(const std::string& field, std::size_t first, Arguments& all) const {
    auto& inspection = m_call.inspection;
    const Path text = unescaped(field);
    // What reaches deep, or sweeps a shared folder, is judged as a whole and not name by name.
    const auto start = field.rfind('/', first) + 1;
    const Path root = unescaped(field.substr(0, start));
    const auto real = locate(m_call, root);
    const bool in_shared_folder = real && std::ranges::count(inspection.temporary_folders, *real) > 0;
    const bool deep = contains(field, "**") || find_bare(field, "*?[", field.find('/', first)) != npos;
    const auto as_a_whole = contains(field.substr(start), "..")
                                ? Path(mark::unknown)
                                : root / (mark::beneath + (text.has_filename() ? text.filename().native() : "*"));
    const auto add_whole = [&] {
        inspection.finds_ignored_files = true;
        all.push_back(as_a_whole);
    };
    if (deep || (in_shared_folder && first - start < 3))
        return add_whole();

    const auto prefix = text.is_absolute() ? "" : (m_call.folder / "").native();
    glob_t found{};
    const ScopeExit release([&] { globfree(&found); });
    constexpr std::size_t most_matches = 200;
    if (glob((escaped(prefix) + field).c_str(), 0, nullptr, &found) != 0)
        return all.push_back(text);
    const std::span matches(found.gl_pathv, found.gl_pathc);
    inspection.spend(matches.size() >> 4);
    // Other programs keep folders with similar names there, such as `tmp.X`.
    if (matches.size() > most_matches ||
        (in_shared_folder && std::ranges::any_of(matches, [](const char* match) { return is_folder(match); })))
        return add_whole();
    for (const std::string_view match : matches) {
        // `.*` finds these two in some shells, but no program that matters acts on them.
        if (!match.ends_with("/.") && (!match.ends_with("/..") || field.ends_with("/..")))
            all.emplace_back(match.substr(std::min(prefix.size(), match.size())));
    }
}

} // namespace muntin::approval
