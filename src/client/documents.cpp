#include "client/documents.hpp"

#include "base/home_folder.hpp"
#include "base/scope_exit.hpp"
#include "base/text.hpp"

#include <glob.h>

#include <algorithm>
#include <span>

namespace muntin::client {
namespace {

constexpr std::size_t most_documents = 100;

void add_matches(std::vector<Path>& files, std::string_view folder, std::string_view pattern) {
    // Only the pattern is one; the folder's name may hold any character.
    std::string escaped;
    for (const char byte : folder)
        escaped.append(contains("*?[\\", {&byte, 1}) ? "\\" : "") += byte;
    glob_t found{};
    const ScopeExit release([&] { ::globfree(&found); });
    ::glob((Path(escaped) / pattern).c_str(), 0, nullptr, &found);
    for (const Path file : std::span(found.gl_pathv, found.gl_pathc)) {
        std::error_code unreadable;
        if (files.size() < most_documents && std::filesystem::is_regular_file(file, unreadable) &&
            std::count(files.begin(), files.end(), file) == 0)
            files.push_back(file);
    }
}

} // namespace

std::vector<Path> documents_of(const protocol::SessionInfo& session, const agents::Catalog& catalog) {
    std::vector<Path> files;
    for (const auto& agent : catalog.agents()) {
        if (session.agent && session.agent != agent.name)
            continue;
        for (const std::string_view pattern : agent.documents) {
            if (pattern.starts_with("~/"))
                add_matches(files, home_folder(), pattern.substr(2));
            else if (!session.cwd.empty())
                add_matches(files, session.cwd, pattern);
        }
    }
    return files;
}

} // namespace muntin::client
