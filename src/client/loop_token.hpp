#pragma once

#include <optional>
#include <string_view>

// What `keep-going` asks an agent, and how it reads the answer.
namespace muntin::client {

enum class LoopToken { all_done, go_on, panic };

std::string_view name_of(LoopToken token);

extern const std::string_view keep_going_prompt;

// The token that the reply ends in. Nothing if there is none, or it is only quoted or spoken of.
std::optional<LoopToken> loop_token_of(std::string_view reply);

} // namespace muntin::client
