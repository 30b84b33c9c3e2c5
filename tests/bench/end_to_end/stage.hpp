#pragma once

#include "base/socket.hpp"
#include "bench/end_to_end/display.hpp"
#include "bench/end_to_end/probe.hpp"
#include "bench/end_to_end/process_set.hpp"
#include "bench/end_to_end/products.hpp"
#include "support/scratch.hpp"

#include <list>

namespace muntin::bench {

using Arguments = std::vector<std::string>;

std::string session_name(int session);

// A character that no earlier call has given for a long while. Every terminal agrees on its width.
std::string fresh_glyph();

// One product running in a scratch home, with a bench_program in each session. It is taken down when destroyed.
class Stage {
public:
    // Returns once every program runs and the first is on the display.
    Stage(Product product, int sessions);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage();

    const Product& product() const { return m_product; }
    int sessions() const { return static_cast<int>(m_probes.size()); }
    const test::Scratch& scratch() const { return m_scratch; }
    const ProcessSet& processes() const { return m_processes; }
    Display& display() { return *m_display; }
    Probe& probe(int session = 0) { return *m_probes.at(session); }

    // Returns the output; throws if the command fails.
    std::string run(const Arguments& command) const;
    // Waits until the session has session_size.
    void await_size(int session);
    // Undoes the modes of the first session's terminal, and waits until its cleared screen is on the display.
    void clear_screen();

    // For Product::start.
    Arguments program(int session) const;
    void show(const Arguments& command, Size size = session_size);
    // These run last first.
    void at_end(Arguments command) { m_closing.push_front(std::move(command)); }

private:
    void start();
    void close();

    Product m_product;
    test::Scratch m_scratch;
    Environment m_environment;
    ProcessSet m_processes;
    std::optional<Display> m_display;
    std::vector<std::unique_ptr<Probe>> m_probes;
    std::list<Arguments> m_closing;
};

// Each product on a stage of its own.
std::list<Stage> stage_all(const std::vector<Product>& products, int sessions);

} // namespace muntin::bench
