#include "protocol/shape.hpp"

#include "base/agent_text.hpp"
#include "base/format.hpp"
#include "protocol/arguments.hpp"
#include "vt/palette.hpp"

#include <concepts>

namespace muntin::protocol {
namespace {

// How each type with no fields is written and read.
template <typename Type>
struct Leaf;

template <>
struct Leaf<bool> {
    static constexpr auto kind = Shape::Kind::flag;
    static json::value write(bool value) { return value; }
    static bool read(const json::value& value, std::string_view key) { return flag_in(value, key); }
};

template <std::signed_integral Integer>
struct Leaf<Integer> {
    static constexpr auto kind = Shape::Kind::integer;
    static json::value write(Integer value) { return value; }
    static Integer read(const json::value& value, std::string_view key) {
        return static_cast<Integer>(std::clamp<std::int64_t>(
            integer_in(value, key), std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()));
    }
};

template <>
struct Leaf<double> {
    static constexpr auto kind = Shape::Kind::number;
    static json::value write(double value) { return value; }
    static double read(const json::value& value, std::string_view key) { return number_in(value, key); }
};

template <typename String>
concept StringLike = std::convertible_to<String, std::string> && std::convertible_to<std::string, String>;

template <StringLike String>
struct Leaf<String> {
    static constexpr auto kind = Shape::Kind::text;
    static json::value write(const std::string& value) { return to_json(value); }
    static String read(const json::value& value, std::string_view key) { return text_in(value, key); }
};

template <>
struct Leaf<AgentText> {
    static constexpr auto kind = Shape::Kind::text;
    static json::value write(const AgentText& text) {
        return text.empty() ? json::value() : json::string(text.unescaped());
    }
    static AgentText read(const json::value& value, std::string_view key) { return AgentText(text_in(value, key)); }
};

template <>
struct Leaf<SessionId> {
    static constexpr auto kind = Shape::Kind::text;
    static json::value write(const SessionId& id) { return to_json(id.text); }
    static SessionId read(const json::value& value, std::string_view key) { return {text_in(value, key)}; }
};

template <>
struct Leaf<Size> {
    static constexpr auto kind = Shape::Kind::text;
    static json::value write(Size size) { return to_json(to_string(size)); }
    static Size read(const json::value& value, std::string_view key) { return parse_size(text_in(value, key)); }
};

template <>
struct Leaf<Target> {
    static constexpr auto kind = Shape::Kind::text;
    static json::value write(const Target& target) {
        return target.pane ? to_json(*target.pane) : to_json(target.name);
    }
    static Target read(const json::value& value, std::string_view key) {
        return value.is_object() ? Target(address_from(value)) : Target(text_in(value, key));
    }
};

template <>
struct Leaf<Seconds> {
    static constexpr auto kind = Shape::Kind::number;
    static json::value write(Seconds span) { return span.count; }
    static Seconds read(const json::value& value, std::string_view key) {
        if (const double count = number_in(value, key); count >= 0)
            return {count};
        throw Error(ExitCode::bad_usage, formatted("a {} is a number of seconds, 0 or more", key));
    }
};

template <>
struct Leaf<Elapsed> {
    static constexpr auto kind = Shape::Kind::integer;
    static json::value write(Elapsed span) { return span.milliseconds; }
    static Elapsed read(const json::value& value, std::string_view key) {
        return {std::max<std::int64_t>(0, integer_in(value, key))};
    }
};

template <>
struct Leaf<Nothing> {
    static constexpr auto kind = Shape::Kind::nothing;
    static json::value write(Nothing) { return nullptr; }
    static Nothing read(const json::value&, std::string_view) { return {}; }
};

template <>
struct Leaf<adapters::Server> {
    static constexpr auto kind = Shape::Kind::record;
    static json::value write(const adapters::Server& server) { return to_json(server); }
    static adapters::Server read(const json::value& value, std::string_view) { return server_from(value); }
};

template <>
struct Leaf<adapters::PaneAddress> {
    static constexpr auto kind = Shape::Kind::record;
    static json::value write(const adapters::PaneAddress& address) { return to_json(address); }
    static adapters::PaneAddress read(const json::value& value, std::string_view) { return address_from(value); }
};

template <>
struct Leaf<vt::PaletteEntry> {
    static constexpr auto kind = Shape::Kind::record;
    static json::value write(const vt::PaletteEntry& entry) {
        return json::object{{"slot", static_cast<int>(entry.slot)}, {"color", vt::color_specification(entry.color)}};
    }
    static vt::PaletteEntry read(const json::value& value, std::string_view) {
        const auto slot = static_cast<vt::PaletteSlot>(Fields(value).integer("slot").value_or(0));
        return {slot, vt::parse_color(Fields(value).required_text("color")).value_or(vt::Rgb())};
    }
};

template <typename Type>
constexpr Meaning meaning_of = std::is_same_v<Type, AgentText> ? Meaning::agent_text : Meaning::label;
template <Meaning meaning>
constexpr Meaning meaning_of<Text<meaning>> = meaning; // NOLINT(modernize-avoid-c-style-cast): It is no cast.
// An id is a target as a name is, so it too must say which remote it is on.
template <>
constexpr Meaning meaning_of<SessionId> = Meaning::session_name;

} // namespace

template <typename Type>
const Shape ShapeOf<Type>::shape{
    .kind = Leaf<Type>::kind,
    .write = [](const Shape&, const void* from) { return Leaf<Type>::write(*static_cast<const Type*>(from)); },
    .read = [](const Shape&, const json::value& value, std::string_view key,
               void* into) { *static_cast<Type*>(into) = Leaf<Type>::read(value, key); },
    .meaning = meaning_of<Type>};

template struct ShapeOf<bool>;
template struct ShapeOf<int>;
template struct ShapeOf<std::int64_t>;
template struct ShapeOf<double>;
template struct ShapeOf<std::string>;
template struct ShapeOf<Path>;
template struct ShapeOf<SessionId>;
template struct ShapeOf<RunId>;
template struct ShapeOf<SessionName>;
template struct ShapeOf<ProposalId>;
template struct ShapeOf<Verbatim>;
template struct ShapeOf<Text<Meaning::session_or_folder>>;
template struct ShapeOf<Text<Meaning::screen>>;
template struct ShapeOf<AgentText>;
template struct ShapeOf<Size>;
template struct ShapeOf<Target>;
template struct ShapeOf<Seconds>;
template struct ShapeOf<Elapsed>;
template struct ShapeOf<Nothing>;
template struct ShapeOf<adapters::Server>;
template struct ShapeOf<adapters::PaneAddress>;
template struct ShapeOf<vt::PaletteEntry>;

const Shape::Field* Shape::field(std::string_view name) const {
    const auto found = std::ranges::find(fields, name, &Field::name);
    return found == fields.end() ? nullptr : &*found;
}

void read_value(const Shape& shape, const json::value& value, std::string_view key, void* into) {
    if (!value.is_null())
        shape.read(shape, value, key, into);
}

json::value shapes::write_record(const Shape& shape, const void* from) {
    json::object object;
    object.reserve(shape.fields.size());
    for (const auto& field : shape.fields) {
        auto value = field.shape->write(*field.shape, field.in(const_cast<void*>(from)));
        if (field.null_when_empty && (value.is_string() ? value.get_string().empty() : value == 0))
            value = nullptr;
        object.emplace(field.name, std::move(value));
    }
    return object;
}

void shapes::read_record(const Shape& shape, const json::value& value, std::string_view, void* into) {
    const Fields members(value);
    for (const auto& field : shape.fields) {
        if (const auto* member = members.find(field.name))
            field.shape->read(*field.shape, *member, field.name, field.in(into));
    }
}

std::size_t shapes::choice_in(const Shape& shape, const json::value& value, std::string_view key) {
    return value_named<std::size_t>(shape.choices, text_in(value, key));
}

} // namespace muntin::protocol
