#pragma once

#include "base/loop.hpp"
#include "bench/end_to_end/products.hpp"

#include <list>
#include <map>
#include <optional>

namespace muntin::bench {

// muntin's figure is held against the lowest of the bounds whose peers were measured.
struct Target {
    enum class Kind { none, at_least, at_most, zero };
    struct Bound {
        std::string peer;
        double factor = 1;
    };

    Kind kind = Kind::none;
    std::vector<Bound> bounds;
    // A limit that depends on no peer.
    std::optional<double> figure;
};

struct Row {
    std::string label;
    Target target;
    // Which of the samples stands for them all.
    double quantile = 0.5;
    // By product name.
    std::map<std::string, std::vector<double>> samples;

    void add(const Product& product, double sample) { samples[product.name].push_back(sample); }
};

struct Table {
    std::string title;
    std::list<Row> rows;

    Row& add_row(std::string label, Target target) {
        return rows.emplace_back(Row{std::move(label), std::move(target)});
    }
};

// With a column for each product that has samples.
std::string to_markdown(const Table& table);

inline double milliseconds(Duration duration) {
    return std::chrono::duration<double, std::milli>(duration).count();
}

} // namespace muntin::bench
