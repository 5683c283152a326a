#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include "analyzer/worker/worker_options.h"

namespace lds {

enum class ExitStatus : std::uint8_t { clean = 0, findings = 1, failure = 2 };

struct Outcome {
  ExitStatus status = ExitStatus::clean;
  std::string output;
  std::string errors;
};

/// What a run has of its process, besides the words.
struct ProcessEnvironment {
  bool colours_output = false;
  bool colours_errors = false;
  std::function<std::string()> read_input;
  ShowProgress show_progress;
  std::optional<std::string> cache_folder;
};

/// Does all that the command does but print. Only the language server uses the standard streams itself.
Outcome run(std::span<const std::string> arguments, const ProcessEnvironment& environment = {});

}  // namespace lds
