#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace lds {

/// Every launch has one of these in its text. frontend/host/launch_apis.cpp has the whole names.
inline constexpr std::array<std::string_view, 4> kLaunchWords = {"<<<", "LaunchKernel", "LaunchCooperativeKernel",
                                                                 "KernelNode"};

inline bool has_launch_word(std::string_view text) {
  return std::ranges::any_of(kLaunchWords,
                             [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

}  // namespace lds
