#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace lds {

enum class ExitStatus : std::uint8_t { clean = 0, findings = 1, failure = 2 };

struct Outcome {
  ExitStatus status = ExitStatus::clean;
  std::string output;
  std::string errors;
};

struct Colours {
  bool output = false;
  bool errors = false;
};

/// Does all that the command does but print.
Outcome run(std::span<const std::string> arguments, Colours colours = {});

}  // namespace lds
