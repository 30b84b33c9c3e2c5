#include "bench/end_to_end/table.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace muntin::bench {
namespace {

using Kind = Target::Kind;

std::optional<double> figure_of(const Row& row, const std::string& product) {
    const auto found = row.samples.find(product);
    if (found == row.samples.end())
        return std::nullopt;
    auto samples = found->second;
    std::ranges::sort(samples);
    const double place = row.quantile * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(samples[below], samples[static_cast<std::size_t>(std::ceil(place))], place - below);
}

std::string three_digits(double figure) {
    const int decimals = figure == 0 || figure >= 100 ? 0 : figure >= 10 ? 1 : figure >= 1 ? 2 : 3;
    return formatted("{:.{}f}", figure, decimals);
}

std::string judged(double figure, const Row& row) {
    std::vector<std::string> ratios;
    double limit = row.target.kind == Kind::zero ? 0 : row.target.figure.value_or(INFINITY);
    for (const auto& bound : row.target.bounds) {
        if (const auto peer = figure_of(row, bound.peer)) {
            ratios.push_back(formatted("{:.2f}× {}", figure / *peer, bound.peer));
            limit = std::min(limit, *peer * bound.factor);
        }
    }
    std::string text = three_digits(figure) + (ratios.empty() ? "" : " (" + join(ratios, ", ") + ")");
    if (row.target.kind != Kind::none && std::isfinite(limit))
        text += (row.target.kind == Kind::at_least ? figure >= limit : figure <= limit) ? " met" : " **missed**";
    return text;
}

std::string described(const Target& target) {
    if (target.kind == Kind::none || target.kind == Kind::zero)
        return target.kind == Kind::zero ? "0" : "none";
    const bool at_least = target.kind == Kind::at_least;
    std::vector<std::string> bounds;
    if (target.figure)
        bounds.push_back(formatted("{} {}", at_least ? "≥" : "≤", *target.figure));
    for (const auto& bound : target.bounds)
        bounds.push_back(formatted("{} {}× {}", at_least ? "≥" : "≤", bound.factor, bound.peer));
    return join(bounds, at_least ? " or " : " and ");
}

} // namespace

std::string to_markdown(const Table& table) {
    std::vector<Product> products;
    for (const Product& product : all_products())
        if (std::ranges::any_of(table.rows, [&](const Row& row) { return row.samples.contains(product.name); }))
            products.push_back(product);

    std::string text = "\n### " + table.title + "\n\n| Measure |";
    std::string rule = "|---|";
    for (const Product& product : products) {
        text += " " + product.heading + " |";
        rule += "---|";
    }
    text += " Target |\n" + rule + "---|\n";
    for (const Row& row : table.rows) {
        text += "| " + row.label + " | ";
        for (const Product& product : products) {
            if (const auto figure = figure_of(row, product.name))
                text += product.is_muntin() ? judged(*figure, row) : three_digits(*figure);
            text += " | ";
        }
        text += described(row.target) + " |\n";
    }
    return text;
}

} // namespace muntin::bench
