#include "agents/opening.hpp"

#include <algorithm>

namespace muntin::agents {

std::vector<std::string> without_opening(const Agent& agent, const std::vector<std::string>& command) {
    const auto& opening = agent.opening;
    const auto program = agent.find_in(command);
    const bool bare_words_go = program && opening.bare_words;
    const auto is_option = [](const std::string& word) { return word.starts_with('-'); };

    auto word = command.begin() + std::min(program.value_or(0) + 1, command.size());
    std::vector<std::string> kept(command.begin(), word);
    while (word != command.end() && *word != "--") {
        const auto name = word->substr(0, word->find('='));
        const auto among = [&](const std::vector<std::string>& names) { return std::ranges::count(names, name) != 0; };
        auto end = word + 1;
        if (is_option(*word) && name == *word && !among(opening.flags)) {
            end = std::find_if(end, command.end(), is_option);
            if (!among(opening.lists) && end - word > 2)
                end = word + 2;
        }
        // A wrapper's own short options, such as a shell's -c, may look just like the agent's.
        const bool opens =
            is_option(*word) ? among(opening.options) && (program || name.starts_with("--")) : bare_words_go;
        if (!opens)
            kept.insert(kept.end(), word, end);
        word = end;
    }
    if (!bare_words_go)
        kept.insert(kept.end(), word, command.end());
    return kept;
}

} // namespace muntin::agents
