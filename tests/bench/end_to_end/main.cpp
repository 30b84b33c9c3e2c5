#include "base/command.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "bench/end_to_end/sections.hpp"
#include "support/locations.hpp"

#include <CLI/CLI.hpp>

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iostream>

namespace muntin::bench {
namespace {

using Names = std::vector<std::string>;

template <typename Items>
Names names_of(const Items& items) {
    Names names;
    for (const auto& item : items)
        names.emplace_back(item.name);
    return names;
}

bool includes(const Names& names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

// Empty for a peer that is not installed.
std::string version_of(const Product& product) {
    const std::string program = product.is_muntin() ? test::built_program("muntin").native() : product.program;
    if (!product.is_muntin() && !find_program(program, own_environment()))
        return {};
    const auto result = run_command({.arguments = {program, product.program == "tmux" ? "-V" : "--version"}});
    return printable(split(split(result.output, '\n').front(), ',').front());
}

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);)
        if (line.starts_with("model name"))
            return std::string(trimmed(split(line, ':').back()));
    return "model unknown";
}

std::vector<Product> announce_products(const Names& wanted, const Settings& settings) {
    std::vector<Product> products;
    Names versions;
    for (const Product& product : all_products()) {
        if (!includes(wanted, product.name))
            continue;
        const std::string version = version_of(product);
        if (version.empty()) {
            std::cout << product.program << " is not installed, so its column is left out.\n";
            continue;
        }
        products.push_back(product);
        if (!includes(versions, version))
            versions.push_back(version);
    }
    double load = 0;
    ::getloadavg(&load, 1);
    std::cout << formatted(
        "From one run with seed {}, on {} processors ({}) under Linux, at a load of {:.1f} before it:\n"
        "{}.{}\n",
        settings.seed, ::sysconf(_SC_NPROCESSORS_ONLN), processor_name(), load, join(versions, "; "),
        settings.quick ? " This is a quick run, too short to trust." : "");
    return products;
}

// A section that fails does not stop the others.
int measure(const Names& sections, const Settings& settings) {
    bool interrupted = false;
    // Thrown out of the event loop, so that every product is taken down on the way.
    const SignalWatch signals({SIGINT, SIGTERM, SIGHUP}, [&](int) {
        interrupted = true;
        throw Error("interrupted");
    });
    int status = 0;
    for (const Section& section : all_sections) {
        if (interrupted || !includes(sections, section.name))
            continue;
        const auto error = attempt([&] {
            for (const Table& table : section.measure(settings))
                std::cout << to_markdown(table) << std::flush;
        });
        if (error) {
            std::cerr << "bench: " << section.name << ": " << error->what() << '\n';
            status = 1;
        }
    }
    return interrupted ? 1 : status;
}

int run(int count, char** arguments) {
    Settings settings;
    Names sections = names_of(all_sections);
    Names products = names_of(all_products());
    CLI::App app("Measures muntin beside tmux, zellij and dtach, and prints Markdown tables.", "scripts/bench");
    app.add_option("--sections", sections, "What to measure; by default all")
        ->delimiter(',')
        ->check(CLI::IsMember(Names(sections)));
    app.add_option("--products", products, "Peers, and ways of viewing muntin; by default all")
        ->delimiter(',')
        ->check(CLI::IsMember(Names(products)));
    app.add_option("--seed", settings.seed, "For the generated output")->capture_default_str();
    app.add_flag("--quick", settings.quick, "One short run of everything");
    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : static_cast<int>(ExitCode::bad_usage);
    }
    settings.products = announce_products(products, settings);
    return measure(sections, settings);
}

} // namespace
} // namespace muntin::bench

int main(int count, char** arguments) {
    int status = 1;
    if (const auto error = muntin::attempt([&] { status = muntin::bench::run(count, arguments); }))
        std::cerr << "bench: " << error->what() << '\n';
    return status;
}
