#include "approval/word.hpp"
#include "approval/yolo/files.hpp"
#include "approval/yolo/knowledge.hpp"
#include "approval/yolo/launch.hpp"
#include "base/text.hpp"

#include <algorithm>

// Docker and Podman. A Compose project in the workspace is the workspace's, and so is what one request starts. The
// machine's other containers are not.
namespace muntin::approval {
namespace {

constexpr std::string_view run_values =
    "-e --env --env-file -v --volume --mount -p --publish -w --workdir -u --user --name --network --net --platform "
    "--entrypoint -m --memory --cpus -l --label --add-host -h --hostname --restart --shm-size --gpus --pull --tmpfs "
    "--health-cmd --health-interval --ulimit --index --link --cap-add --device --pid --security-opt --volumes-from";

// Whatever the container has installed is its own, so only a risk that can be seen counts.
void check_inside(const Call& call, const Arguments& command) {
    auto& inspection = call.inspection;
    const bool before = std::exchange(inspection.in_container, true);
    const auto concerns = inspection.apart([&] { launch(call, command, Source::project); });
    inspection.in_container = before;
    call.risk(concerns.risk);
    require_known(call, command);
}

void check_mount(const Call& call, const std::string& source, bool read_only) {
    // Any other name is a volume's.
    if (is_known(source) && !source.starts_with('/') && !source.starts_with('.') && !source.starts_with('~'))
        return;
    check_read(call, source, Depth::recursive);
    if (source.ends_with(".sock") || source.starts_with('~'))
        call.risk("gives a container " + shown(source));
    else if (!read_only)
        check_work_in(call, source);
}

// For `run` and `exec`, whose first operand is an image, a container or a service.
void check_run(const Call& call, const Arguments& arguments) {
    const Options options(arguments, run_values, Options::Until::first_operand);
    if (options.has("--privileged --cap-add --device --pid --security-opt --volumes-from"))
        call.risk("gives a container power over this machine");
    for (const auto& volume : options.values("-v --volume"))
        check_mount(call, volume.substr(0, volume.find(':')), volume.ends_with(":ro"));
    for (const auto& mount : options.values("--mount")) {
        for (const auto field : split(mount, ',')) {
            if (field.starts_with("source=") || field.starts_with("src="))
                check_mount(call, std::string(field.substr(field.find('=') + 1)), contains(mount, "readonly"));
        }
    }
    for (const auto& name : options.values("--name"))
        call.inspection.containers.insert(name);
    if (pattern("production name").matches(options.operand(0)) ||
        pattern("production name").matches(join(options.values("--env-file"), " ")))
        call.risk("is aimed at production");
    // The variables are judged as if `env` set them.
    Arguments command{"env"};
    std::ranges::copy_if(options.values("-e --env"), std::back_inserter(command),
                         [](const auto& assignment) { return contains(assignment, "="); });
    const auto settings = command.size();
    std::ranges::copy(options.values("--entrypoint"), std::back_inserter(command));
    std::ranges::copy(tail(options.operands(), 1), std::back_inserter(command));
    if (command.size() == settings)
        command.emplace_back("true");
    check_inside(call, command);
}

void check_image_build(const Call& call, const Arguments& arguments) {
    const Options options(arguments, "-t --tag -f --file --build-arg --target --platform -o --output --progress");
    if (options.has("--push --secret --ssh --cache-to") || contains(join(options.values("-o --output"), ""), "type="))
        call.risk("pushes an image, or gives a build credentials");
    for (const auto& folder : options.values("-o --output"))
        check_work_in(call, folder);
    for (const auto& context : options.operands())
        check_read(call, context, Depth::recursive);
    check_work_in(call);
}

void check_compose(const Call& call, const Arguments& arguments) {
    const Options options(arguments, "-f --file -p --project-name --profile --env-file --project-directory -H --host",
                          Options::Until::first_operand);
    const auto verb = options.operand(0);
    const auto rest = tail(options.operands(), 1);
    if (is_among(verb, "ps logs config ls images top port version events stats"))
        return;
    check_work_in(call);
    for (const auto& file : options.values("-f --file --env-file --project-directory")) {
        check_work_in(call, file);
        if (pattern("production name").matches(file) && verb != "build")
            call.risk("is aimed at production");
    }
    if (options.has("-p --project-name -H --host --context"))
        call.risk("may act on another project's containers");
    else if (is_among(verb, "run exec"))
        check_run(call, rest);
    else if (!is_among(verb, "up down build pull start stop restart create kill pause unpause watch wait"))
        call.risk("is not known to stay inside the workspace");
    else if (require_known(call, rest) && Options(rest).has("-v --volumes --rmi --push -V --renew-anon-volumes"))
        call.risk("removes volumes or images, or pushes them");
}

void inspect_docker(Call& call) {
    const Options options(call.arguments, "-H --host -c --context --config -l", Options::Until::first_operand);
    if (options.has("-H --host -c --context --remote --connection --url"))
        return call.risk("uses another machine's containers");
    auto words = options.operands();
    if (is_among(options.operand(0), "container image buildx"))
        words = tail(words, 1);
    const auto verb = words.empty() ? "version" : words.front();
    const auto rest = tail(words, 1);
    const Options own(rest, "-t --time -s --signal");
    const auto was_started = [&](const std::string& name) { return call.inspection.containers.contains(name); };
    if (is_among(verb, "ps ls images logs inspect version info stats top port history diff events search pull wait") ||
        (is_among(verb, "volume network system context manifest") &&
         is_among(own.operand(0), "ls inspect df info show")))
        return;
    if (verb == "compose")
        check_compose(call, rest);
    else if (verb == "build")
        check_image_build(call, rest);
    else if (is_among(verb, "run create exec"))
        check_run(call, rest);
    else if (verb == "cp" && contains(own.operand(0), ":") && !contains(own.operand(1), ":"))
        check_write(call, own.operand(1));
    else if (!is_among(verb, "tag start") &&
             !(is_among(verb, "stop kill restart rm") && std::ranges::all_of(own.operands(), was_started)))
        call.risk("acts on containers, images or volumes that may not be this project's");
}

} // namespace

Handlers container_handlers() {
    return {{"docker podman nerdctl", inspect_docker},
            {"docker-compose podman-compose", [](Call& call) { check_compose(call, call.arguments); }}};
}

} // namespace muntin::approval
