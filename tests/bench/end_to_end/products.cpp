#include "bench/end_to_end/products.hpp"

#include "base/format.hpp"
#include "bench/end_to_end/stage.hpp"

namespace muntin::bench {
namespace {

// The dashboard's list, borders and hint line leave its pane at session_size.
constexpr Size dashboard_size{152, 44};

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

void start_muntin_sessions(Stage& stage) {
    stage.at_end({"muntin", "runtime", "stop"});
    for (int session = 0; session < stage.sessions(); ++session) {
        const std::string name = session_name(session);
        stage.run(Arguments{"muntin", "new", name, "--size", to_string(session_size), "--"} + stage.program(session));
        stage.at_end({"muntin", "remove", name});
        stage.at_end({"muntin", "stop", name});
    }
}

void show_in_tmux(Stage& stage, const Arguments& command) {
    const auto config = stage.scratch().write("tmux.conf", formatted(R"(
        set -g status off
        set -g history-limit {}
        set -as terminal-features ,*:RGB
    )",
                                                                     history_lines));
    stage.run(Arguments{"tmux", "-u", "-f", config, "new-session", "-d", "-x", std::to_string(session_size.columns),
                        "-y", std::to_string(session_size.rows), "--"} +
              command);
    stage.at_end({"tmux", "kill-server"});
    stage.show({"tmux", "-u", "attach"});
}

void start_tmux(Stage& stage) {
    show_in_tmux(stage, stage.program(0));
    for (int session = 1; session < stage.sessions(); ++session)
        stage.run(Arguments{"tmux", "new-window", "-d", "--"} + stage.program(session));
}

void start_zellij(Stage& stage) {
    const auto config = stage.scratch().write("zellij.kdl", formatted(R"(
        default_mode "locked"
        pane_frames false
        scroll_buffer_size {}
        session_serialization false
        show_release_notes false
        show_startup_tips false
    )",
                                                                      history_lines));
    std::string tabs;
    for (int session = 0; session < stage.sessions(); ++session) {
        const Arguments program = stage.program(session);
        tabs += formatted("tab focus={} {{\n pane command=r#\"{}\"# borderless=true {{\n args \"{}\" \"{}\"\n }}\n}}\n",
                          session == 0, program[0], program[1], program[2]);
    }
    const auto layout = stage.scratch().write("layout.kdl", "layout {\n" + tabs + "}\n");
    stage.show({"zellij", "--config", config, "--new-session-with-layout", layout, "--session", "bench"});
}

void start_dtach(Stage& stage) {
    for (int session = 0; session < stage.sessions(); ++session)
        stage.run(Arguments{"dtach", "-n", session_name(session)} + stage.program(session));
    stage.show({"dtach", "-a", session_name(0), "-E", "-z", "-r", "winch"});
}

void start_built_in_pane(Stage& stage) {
    start_muntin_sessions(stage);
    stage.show({"muntin", "--multiplexer", "none", "dashboard", "--focus", session_name(0)}, dashboard_size);
}

void start_full_terminal(Stage& stage) {
    start_muntin_sessions(stage);
    stage.show({"muntin", "attach", session_name(0)});
}

void start_tmux_pane(Stage& stage) {
    start_muntin_sessions(stage);
    show_in_tmux(stage, {"muntin", "attach", session_name(0)});
}

} // namespace

std::span<const Product> all_products() {
    static const std::vector<Product> products{
        {"tmux", "tmux", "tmux", start_tmux},
        {"zellij", "zellij", "zellij", start_zellij},
        {"dtach", "dtach", "dtach", start_dtach},
        {"built-in", "muntin, built-in pane", "muntin", start_built_in_pane},
        {"full", "muntin, full terminal", "muntin", start_full_terminal},
        {"in-tmux", "muntin in tmux (both counted)", "muntin", start_tmux_pane},
    };
    return products;
}

} // namespace muntin::bench
