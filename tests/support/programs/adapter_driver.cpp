// Stands in for muntin in a pane:
//   adapter_driver launch TOKEN
//   adapter_driver detect FILE    writes "KIND PANE" or "none" there, and then each verdict
#include "adapters/detection.hpp"
#include "adapters/launch.hpp"
#include "base/error.hpp"
#include "base/format.hpp"

#include <cstdio>

using namespace muntin;

namespace {

std::string detection_report() {
    const auto found = adapters::detect({});
    auto report = found.here ? formatted("{} {}\n", found.here->server.kind, found.here->pane.text) : "none\n";
    for (const auto& verdict : found.verdicts)
        report += formatted("{}{}: {}\n", verdict.kind, verdict.unresponsive ? " (unresponsive)" : "", verdict.reason);
    return report;
}

} // namespace

int main(int count, char** words) {
    int code = 0;
    const auto failure = attempt([&] {
        if (count != 3)
            throw Error(ExitCode::bad_usage, "usage: adapter_driver launch TOKEN | detect FILE");
        if (std::string_view(words[1]) == "launch")
            code = adapters::launch(words[2]);
        else
            replace_file(words[2], detection_report());
    });
    if (failure)
        std::fprintf(stderr, "%s\n", failure->what());
    return failure ? static_cast<int>(failure->code()) : code;
}
