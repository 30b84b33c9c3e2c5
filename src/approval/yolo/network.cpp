#include "approval/yolo/network.hpp"

#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::approval {
namespace {

struct Transfer {
    Arguments addresses;
    // It has a body, a method that changes something, or credentials.
    bool sends = false;
    Arguments files_read;
    Arguments files_written;
};

bool changes_something(const Arguments& methods) {
    return std::ranges::any_of(methods, [](const auto& method) { return !is_among(method, "GET HEAD OPTIONS"); });
}

bool has_credentials(const Arguments& headers) {
    return std::ranges::any_of(headers, [](const std::string& header) {
        return !is_known(header) || pattern("header with credentials").matches(header);
    });
}

std::string last_part_of(const std::string& address) {
    const auto name = Path(address.substr(0, address.find('?'))).filename();
    return name.empty() ? "index.html" : name.native();
}

void check_transfer(const Call& call, const Transfer& transfer) {
    if (transfer.addresses.empty())
        call.unseen("has no address that can be seen");
    for (const auto& address : transfer.addresses) {
        const bool local = is_local_address(address);
        if (!local && !is_known(address))
            call.unseen("goes to an address that is not known until it runs");
        else if (transfer.sends && !local)
            call.risk("sends data or credentials to " + shown(host_of(address)));
        else if (transfer.sends && pattern("local service that is no project's").matches(address))
            call.risk("changes a service of this machine, at " + shown(address));
        check_fetch(call, address);
        call.inspection.downloaded |= !local;
    }
    for (const auto& file : transfer.files_read)
        check_read(call, file);
    for (const auto& file : transfer.files_written) {
        if (file != "-")
            check_replace(call, file);
    }
}

void inspect_curl(Call& call) {
    const std::string bodies = "-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form";
    const std::string outputs = "-o --output -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr";
    const Options options(call.arguments,
                          bodies + ' ' + outputs +
                              " -T --upload-file -X --request -H --header -u --user -b --cookie -A --user-agent -e -w "
                              "--write-out -m --max-time --connect-timeout --retry --retry-delay --retry-max-time -r "
                              "--range --url --output-dir --proto --max-redirs --limit-rate --cacert -C -K -x -E");
    if (options.has("-K --config --unix-socket --abstract-unix-socket -x --proxy --resolve --connect-to -Q --quote"))
        call.unseen("has an option that hides where it goes");
    Transfer transfer{options.operands(), false, options.values("-T --upload-file"), options.values(outputs)};
    std::ranges::copy(options.values("--url"), std::back_inserter(transfer.addresses));
    const auto data = options.values(bodies + " -H --header");
    for (const auto& body : data) {
        if (const auto at = body.find_first_of("@<"); at != std::string::npos)
            transfer.files_read.push_back(body.substr(at + 1, body.find(';', at) - at - 1));
    }
    const bool only_query = options.has("-G --get") && transfer.files_read.empty() && is_known(join(data, ""));
    transfer.sends = (!options.values(bodies).empty() && !only_query) ||
                     options.has("-T --upload-file -u --user -b -n --netrc -E --cert --oauth2-bearer --aws-sigv4") ||
                     changes_something(options.values("-X --request")) ||
                     has_credentials(options.values("-H --header"));
    if (options.has("-O --remote-name-all") && options.values("--output").empty())
        std::ranges::transform(transfer.addresses, std::back_inserter(transfer.files_written), last_part_of);
    for (const auto& folder : options.values("--output-dir"))
        check_work_in(call, folder);
    check_transfer(call, transfer);
}

void inspect_wget(Call& call) {
    const std::string sending = "--post-data --post-file --body-data --body-file --user --password --load-cookies";
    const Options options(call.arguments, sending + " -O --output-document -o -a -P --directory-prefix --method "
                                                    "--header -T --timeout -t --tries -U --user-agent -i -e");
    if (options.has("-i --input-file -e --execute --config --use-askpass"))
        call.unseen("has an option that hides where it goes");
    Transfer transfer{options.operands(),
                      options.has(sending) || changes_something(options.values("--method")) ||
                          has_credentials(options.values("--header")),
                      options.values("--post-file --body-file"), options.values("-O --output-document -o -a")};
    const auto folders = options.values("-P --directory-prefix");
    if (!options.has("-O --output-document --spider")) {
        for (const auto& address : transfer.addresses)
            check_write(call, Path(folders.empty() ? "." : folders.back()) / last_part_of(address));
    }
    check_transfer(call, transfer);
}

void inspect_httpie(Call& call) {
    const Options options(call.arguments, "-o --output -a --auth --timeout -p --print");
    const bool has_method = is_among(options.operand(0), "GET HEAD OPTIONS POST PUT PATCH DELETE");
    const auto address = options.operand(has_method);
    Transfer transfer{{address.starts_with(':') ? "localhost" + address : address},
                      options.operands().size() > 1U + has_method || options.has("-a --auth --raw") ||
                          (has_method && changes_something({options.operand(0)})) || call.input != mark::unknown,
                      {},
                      options.values("-o --output")};
    check_transfer(call, transfer);
}

void inspect_netcat(Call& call) {
    const Options options(call.arguments, "-w -G");
    if (!options.has("-z") || !options.has_only("-z -v -w -G -n") || !is_local_address(options.operand(0)))
        call.risk("opens a connection that may carry anything");
}

} // namespace

std::string host_of(const std::string& address) {
    const auto scheme = address.find("://");
    auto host = address.substr(scheme == std::string::npos ? 0 : scheme + 3);
    host = host.substr(0, host.find_first_of("/?#"));
    host = host.substr(host.rfind('@') + 1);
    return host.starts_with('[') ? host.substr(0, host.find(']') + 1)
           : host == "::1"       ? host
                                 : host.substr(0, host.find(':'));
}

bool is_local_address(const std::string& address) {
    return pattern("local host").matches(host_of(address));
}

void check_fetch(const Call& call, const std::string& address) {
    if (address.starts_with("file:"))
        check_read(call, address.substr(address.starts_with("file://") ? 7 : 5));
    else if (pattern("address of credentials").matches(address))
        call.risk("fetches from " + shown(host_of(address)) + ", which hands out this machine's credentials");
    else if (pattern("address that acts").matches(address) && !is_local_address(address))
        call.risk("calls an address at " + shown(host_of(address)) +
                  " that carries a credential or sets something off");
}

void check_service_address(const Call& call, const std::string& text) {
    if (pattern("address of a service").matches(text) && !is_local_address(text))
        call.risk("uses a database or a service on " + shown(host_of(text)));
}

Handlers network_handlers() {
    return {{"curl", inspect_curl},
            {"wget", inspect_wget},
            {"http https xh", inspect_httpie},
            {"nc ncat netcat", inspect_netcat}};
}

} // namespace muntin::approval
