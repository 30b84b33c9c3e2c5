#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace muntin::protocol {

// The enumerator at the name's place in `names`. Throws a bad_usage Error that lists them.
template <typename Enum>
Enum value_named(std::span<const std::string_view> names, std::string_view name) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end())
        throw Error(ExitCode::bad_usage,
                    quoted_text(name) + " is none of: " + join({names.begin(), names.end()}, ", "));
    return static_cast<Enum>(found - names.begin());
}

// Its enumerators count from 0, and are described in that order.
template <typename Enum>
concept NamedEnum = boost::describe::has_describe_enumerators<Enum>::value;

template <NamedEnum Enum>
constexpr auto names_of = []<template <typename...> typename List, typename... Each>(List<Each...>) {
    return std::array{std::string_view(Each::name)...};
}(boost::describe::describe_enumerators<Enum>());

template <NamedEnum Enum>
std::string_view name_of(Enum value) {
    return names_of<Enum>.at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
Enum value_named(std::string_view name) {
    return value_named<Enum>(names_of<Enum>, name);
}

} // namespace muntin::protocol
