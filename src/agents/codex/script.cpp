#include "agents/codex/script.hpp"

#include "base/text.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <span>

namespace muntin::agents::codex {
namespace {

struct Token {
    enum class Kind { word, string, mark };

    Kind kind = Kind::mark;
    std::string text;

    bool is(std::string_view other) const { return kind != Kind::string && text == other; }
};

using Tokens = std::span<const Token>;

bool is_word_byte(unsigned char byte) {
    return std::isalnum(byte) || byte == '_' || byte == '$' || byte >= 0x80;
}

// Nothing for an escape that is rare enough not to be read.
std::optional<std::string> unescaped(std::string_view body) {
    constexpr std::string_view letters = "nrtbfv";
    constexpr std::string_view controls = "\n\r\t\b\f\v";
    std::string text;
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] != '\\' || at + 1 == body.size()) {
            text += body[at];
            continue;
        }
        const char escape = body[++at];
        if (escape == 'u' || escape == 'x') {
            const std::size_t digits = escape == 'u' ? 4 : 2;
            const auto code = parse_number<std::uint16_t>(body.substr(at + 1, digits), 16);
            const auto character = code ? boost::locale::conv::utf_to_utf<char>(std::u32string(1, *code)) : "";
            if (character.empty())
                return std::nullopt;
            text += character;
            at += digits;
        } else if (std::isdigit(static_cast<unsigned char>(escape)) || escape == '\r') {
            return std::nullopt;
        } else if (escape != '\n') {
            text += contains(letters, {&escape, 1}) ? controls[letters.find(escape)] : escape;
        }
    }
    return text;
}

// Takes the string at the start of `rest`. One that has no fixed value becomes a mark.
void take_string(std::string_view& rest, std::vector<Token>& tokens) {
    const char quote = rest.front();
    bool computed = false;
    std::size_t end = 1;
    for (; end < rest.size() && rest[end] != quote; end += rest[end] == '\\' ? 2 : 1)
        computed |= quote == '`' && rest.substr(end).starts_with("${");
    const auto body = rest.substr(1, end - 1);
    const auto tag = Tokens(tokens).last(std::min<std::size_t>(tokens.size(), 3));
    const bool raw = quote == '`' && tag.size() == 3 && tag[0].is("String") && tag[1].is(".") && tag[2].is("raw");
    if (raw)
        tokens.resize(tokens.size() - tag.size());
    const auto text = raw ? std::string(body) : unescaped(body);
    tokens.push_back(text && !computed && end < rest.size() ? Token{Token::Kind::string, *text} : Token{.text = "`"});
    rest.remove_prefix(std::min(end + 1, rest.size()));
}

std::vector<Token> tokens_of(std::string_view rest) {
    std::vector<Token> tokens;
    const auto skip_past = [&](std::string_view end) {
        const auto at = rest.find(end, 2);
        rest.remove_prefix(at == std::string_view::npos ? rest.size() : at + end.size());
    };
    while (!(rest = trimmed(rest)).empty()) {
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            skip_past(rest[1] == '/' ? "\n" : "*/");
        } else if (contains("\"'`", rest.substr(0, 1))) {
            take_string(rest, tokens);
        } else {
            const auto word = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_word_byte) - rest.begin());
            const auto text = rest.substr(0, std::max<std::size_t>(word, 1));
            tokens.push_back({word > 0 ? Token::Kind::word : Token::Kind::mark, std::string(text)});
            rest.remove_prefix(text.size());
        }
    }
    return tokens;
}

// Whether a name is a property's key, its value or both, rather than something that could declare that name again.
bool is_in_property(const Token& before, Tokens after) {
    if (before.is(":") || after[0].is(":"))
        return true;
    const auto end =
        std::ranges::find_if(after, [](const Token& each) { return each.is("}") || each.is(")") || each.is("]"); });
    const auto rest = after.subspan(end - after.begin());
    return (before.is("{") || before.is(",")) && rest.size() > 1 && rest[0].is("}") && rest[1].is(")") &&
           (rest.size() == 2 || !(rest[2].is("=") || rest[2].is("{")));
}

// A name has a value only if it is a constant, and each other use of it is in a property.
std::optional<std::string> value_of(Tokens expression, Tokens all) {
    if (expression.size() != 1 || expression[0].kind == Token::Kind::mark)
        return std::nullopt;
    if (expression[0].kind == Token::Kind::string)
        return expression[0].text;
    std::vector<std::string> values;
    for (std::size_t at = 1; at + 1 < all.size(); ++at) {
        if (!all[at].is(expression[0].text))
            continue;
        const auto after = all.subspan(at + 1);
        if (all[at - 1].is("const") && after.size() > 2 && after[0].is("=") && after[1].kind == Token::Kind::string &&
            (after[2].is(";") || after[2].kind == Token::Kind::word))
            values.push_back(after[1].text);
        else if (!is_in_property(all[at - 1], after))
            return std::nullopt;
    }
    return values.size() == 1 ? std::optional(values.front()) : std::nullopt;
}

// The properties of the object that `rest` starts with. Nothing if it starts with none, or that is not the whole
// argument.
std::optional<std::vector<Tokens>> properties_of(Tokens rest) {
    std::vector<Tokens> properties;
    std::size_t start = 1;
    int depth = 0;
    for (std::size_t at = 0; at + 1 < rest.size() && rest[0].is("{"); ++at) {
        depth += static_cast<int>(rest[at].is("{") || rest[at].is("[") || rest[at].is("("));
        depth -= static_cast<int>(rest[at].is("}") || rest[at].is("]") || rest[at].is(")"));
        if (depth == 0 || (depth == 1 && rest[at].is(","))) {
            if (at > start)
                properties.push_back(rest.subspan(start, at - start));
            start = at + 1;
        }
        if (depth == 0)
            return rest[at + 1].is(")") || rest[at + 1].is(",") ? std::optional(properties) : std::nullopt;
    }
    return std::nullopt;
}

// `argument` runs from there to the end of the script.
CommandCall call_of(Tokens argument, Tokens all, bool may_name_folder) {
    CommandCall unknown{.folder = may_name_folder ? std::nullopt : std::optional("")};
    const auto properties = properties_of(argument);
    if (!properties)
        return unknown;
    CommandCall call{.folder = ""};
    for (const auto property : *properties) {
        // A spread or a computed key could set anything.
        if (property[0].kind == Token::Kind::mark)
            return unknown;
        const auto value = property.size() == 1 ? property : property.subspan(2);
        if (property[0].text == "cmd")
            call.command = value_of(value, all);
        else if (property[0].text == "workdir")
            call.folder = value_of(value, all);
    }
    return call;
}

} // namespace

Script read_script(std::string_view source) {
    constexpr std::string_view tool = "exec_command";
    // Each call may have the whole script searched for a constant.
    constexpr std::size_t most_calls = 200;
    const auto tokens = tokens_of(source);
    const bool may_name_folder = contains(source, "workdir") || contains(source, "load(");
    Script script;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].kind == Token::Kind::string)
            script.strings.push_back(tokens[at].text);
        if (tokens[at].is(tool) && at + 1 < tokens.size() && tokens[at + 1].is("(") && script.calls.size() < most_calls)
            script.calls.push_back(call_of(Tokens(tokens).subspan(at + 2), tokens, may_name_folder));
    }
    // The tool may be reached in some other way, or a regular expression may have been taken for the start of a string.
    std::size_t mentions = 0;
    for (auto at = source.find(tool); at != std::string_view::npos; at = source.find(tool, at + 1))
        ++mentions;
    if (mentions != script.calls.size())
        script.calls.push_back(call_of({}, tokens, may_name_folder));
    return script;
}

} // namespace muntin::agents::codex
