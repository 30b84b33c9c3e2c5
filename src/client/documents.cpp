#include "client/documents.hpp"

#include "base/glob.hpp"
#include "base/home_folder.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace muntin::client {
namespace {

constexpr std::size_t most_documents = 100;

void add_matches(std::vector<Path>& files, std::string_view folder, std::string_view pattern) {
    for (const auto& file : matching_paths(folder, pattern)) {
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

std::vector<op::Document> read_documents(const protocol::SessionInfo& session, const agents::Catalog& catalog) {
    constexpr std::size_t largest_document = 1 << 20;
    std::vector<op::Document> documents;
    for (const auto& file : documents_of(session, catalog)) {
        auto& document = documents.emplace_back(op::Document{short_path(file)});
        if (const auto failure = attempt([&] { document.text = read_file(file, largest_document); }))
            document = {document.path, failure->what(), true};
    }
    return documents;
}

} // namespace muntin::client
