#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzer/frontend/clang/user_text.h"

namespace lds {

/// A launch as it is spelt, without blanks. Portable code often has the same one twice, for CUDA and for HIP.
struct LaunchText {
  std::string template_arguments;
  std::string grid;
  std::string block;
  std::vector<std::string> arguments;

  bool operator==(const LaunchText&) const = default;
};

/// The launches that this parse has taken in place of the one whose kernel `name` is, and that one itself.
struct TwinLaunches {
  LaunchText skipped;
  std::vector<LaunchText> taken;
};

/// None unless the skipped token names the kernel of a `<<<>>>` or a hipLaunchKernelGGL.
std::optional<TwinLaunches> twins_of_launch(const TextToken& name, const UserText& text);

/// With their brackets, and without blanks. Empty if there are none.
std::string template_arguments_after(const TextToken& name);

/// Whether the statement that a token stands in seems to launch a kernel.
bool is_in_launch(const TextToken& token, const UserText& text);

}  // namespace lds
