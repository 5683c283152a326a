#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace lds {

/// A fault in what the user gave us. The message is complete and fit to print.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace lds
