#pragma once

#include "protocol/json.hpp"
#include "protocol/names.hpp"

#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>

#include <array>

// A struct or enum that is described with Boost.Describe has a Shape. Its JSON, its schema and its translation from a
// remote all come from that, so its fields are listed nowhere else.
namespace muntin::protocol {

// What a text stands for, which decides what becomes of it when it comes from another machine.
enum class Meaning { label, run_id, session_name, proposal_id, session_or_folder, agent_text, screen };

template <Meaning>
struct Text : std::string {
    using std::string::string;
    Text(std::string text) : std::string(std::move(text)) {}
};

// One run of a session, from its start or resume to its end. A hosted session's names its host.
using RunId = Text<Meaning::run_id>;
// A label, which can change, and can pass to another session.
using SessionName = Text<Meaning::session_name>;
using ProposalId = Text<Meaning::proposal_id>;
// An agent's or a user's words, exactly as they were written. Unlike an AgentText, it is never null in JSON.
using Verbatim = Text<Meaning::agent_text>;

// A session for as long as it exists, whatever it is called and however often it is resumed. No text converts to one,
// so a name cannot be passed in its place.
struct SessionId {
    std::string text;

    auto operator<=>(const SessionId&) const = default;
};

struct Shape {
    enum class Kind { nothing, flag, integer, number, text, choice, optional, list, record };

    struct Field {
        std::string_view name;
        const Shape* shape = nullptr;
        void* (*in)(void* record) = nullptr;
        // JSON has null in place of "" or 0. A struct names such fields in its `null_when_empty`.
        bool null_when_empty = false;
    };

    Kind kind = Kind::nothing;
    json::value (*write)(const Shape&, const void* from) = nullptr;
    // The value is not null. Throws a bad_usage Error that names the key.
    void (*read)(const Shape&, const json::value&, std::string_view key, void* into) = nullptr;
    Meaning meaning = Meaning::label;
    // What a list or an optional holds, or the struct that a record derives from.
    const Shape* inner = nullptr;
    // A record's fields, with those of its base.
    std::span<const Field> fields;
    std::span<const std::string_view> choices;

    // Whether this is the other shape, or that of a struct derived from it.
    bool is_a(const Shape& other) const {
        return this == &other || (kind == Kind::record && inner && inner->is_a(other));
    }
    const Shape& without_optional() const { return kind == Kind::optional ? *inner : *this; }
    // Null if there is none.
    const Field* field(std::string_view name) const;
};

// JSON that is passed on as it is. It has the fields of `Like`, and perhaps more.
template <typename Like>
struct Loose {
    json::value value;
};

// A type with no fields of its own. Each has its shape in shape.cpp.
template <typename Type>
struct ShapeOf {
    static const Shape shape;
};

template <typename Type>
constexpr const Shape& shape_of = ShapeOf<Type>::shape;

template <typename Type>
concept Record = boost::describe::has_describe_members<Type>::value;

// A member that is absent or null leaves its field at the default, so a new field needs no migration.
void read_value(const Shape& shape, const json::value& value, std::string_view key, void* into);

template <typename Type>
json::value encoded(const Type& value) {
    return shape_of<Type>.write(shape_of<Type>, &value);
}

json::value to_json(const Record auto& record) {
    return encoded(record);
}

template <typename Type>
Type from_json(const json::value& value) {
    Type result{};
    read_value(shape_of<Type>, value, "the value", &result);
    return result;
}

namespace shapes {

json::value write_record(const Shape& shape, const void* from);
void read_record(const Shape& shape, const json::value& value, std::string_view key, void* into);
std::size_t choice_in(const Shape& shape, const json::value& value, std::string_view key);

template <typename Type, typename Member>
constexpr Shape::Field field_of() {
    // A name that is a keyword of C++ has an underscore after it.
    std::string_view name = Member::name;
    name.remove_suffix(name.ends_with('_'));
    bool nullable = false;
    if constexpr (requires { Type::null_when_empty; })
        nullable = std::ranges::count(Type::null_when_empty, name) > 0;
    return {name, &shape_of<std::remove_cvref_t<decltype(std::declval<Type>().*Member::pointer)>>,
            [](void* record) -> void* { return &(static_cast<Type*>(record)->*Member::pointer); }, nullable};
}

template <typename Type, template <typename...> typename List, typename... Members>
constexpr auto fields_of(List<Members...>) {
    return std::array<Shape::Field, sizeof...(Members)>{field_of<Type, Members>()...};
}

template <template <typename...> typename List, typename... Bases>
constexpr const Shape* base_of(List<Bases...>) {
    return std::array<const Shape*, 1>{&shape_of<typename Bases::type>...}[0];
}

struct Anything {
    template <typename Type>
    operator Type() const;
};

template <typename Type, typename... Described>
constexpr bool has_more_than(boost::mp11::mp_list<Described...>) {
    return requires {
        Type{Anything(), (sizeof(Described), Anything())...};
    };
}

} // namespace shapes

template <Record Type>
struct ShapeOf<Type> {
    using Bases = boost::describe::describe_bases<Type, boost::describe::mod_public>;
    using Own = boost::describe::describe_members<Type, boost::describe::mod_public>;
    static_assert(!shapes::has_more_than<Type>(boost::mp11::mp_append<boost::mp11::mp_list<>, Bases, Own>()),
                  "a field is missing from this struct's BOOST_DESCRIBE_STRUCT");

    static constexpr auto fields = shapes::fields_of<Type>(
        boost::describe::describe_members<Type, boost::describe::mod_public | boost::describe::mod_inherited>());
    static constexpr Shape shape{.kind = Shape::Kind::record,
                                 .write = shapes::write_record,
                                 .read = shapes::read_record,
                                 .inner = shapes::base_of(Bases()),
                                 .fields = fields};
};

template <NamedEnum Enum>
struct ShapeOf<Enum> {
    static constexpr Shape shape{
        .kind = Shape::Kind::choice,
        .write = [](const Shape&, const void* from) { return json::value(name_of(*static_cast<const Enum*>(from))); },
        .read = [](const Shape& self, const json::value& value, std::string_view key,
                   void* into) { *static_cast<Enum*>(into) = static_cast<Enum>(shapes::choice_in(self, value, key)); },
        .choices = names_of<Enum>};
};

template <typename Type>
struct ShapeOf<std::optional<Type>> {
    static json::value write(const Shape& self, const void* from) {
        const auto& value = *static_cast<const std::optional<Type>*>(from);
        return value ? self.inner->write(*self.inner, &*value) : nullptr;
    }
    static void read(const Shape& self, const json::value& value, std::string_view key, void* into) {
        read_value(*self.inner, value, key, &static_cast<std::optional<Type>*>(into)->emplace());
    }
    static constexpr Shape shape{.kind = Shape::Kind::optional, .write = write, .read = read, .inner = &shape_of<Type>};
};

template <typename Type>
struct ShapeOf<std::vector<Type>> {
    static json::value write(const Shape& self, const void* from) {
        json::array items;
        for (const auto& item : *static_cast<const std::vector<Type>*>(from))
            items.push_back(self.inner->write(*self.inner, &item));
        return items;
    }
    static void read(const Shape& self, const json::value& value, std::string_view key, void* into) {
        for (const auto& item : items_in(value, key))
            read_value(*self.inner, item, key, &static_cast<std::vector<Type>*>(into)->emplace_back());
    }
    static constexpr Shape shape{.kind = Shape::Kind::list, .write = write, .read = read, .inner = &shape_of<Type>};
};

template <typename Like>
struct ShapeOf<Loose<Like>> {
    static constexpr Shape shape{
        .kind = shape_of<Like>.kind,
        .write = [](const Shape&, const void* from) { return static_cast<const Loose<Like>*>(from)->value; },
        .read = [](const Shape&, const json::value& value, std::string_view,
                   void* into) { static_cast<Loose<Like>*>(into)->value = value; },
        .inner = shape_of<Like>.inner,
        .fields = shape_of<Like>.fields};
};

} // namespace muntin::protocol
