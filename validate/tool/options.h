#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "validate/drive/gpu_host.h"

namespace lds::validate {

enum class Task : std::uint8_t { ladder, run, compare, probe, report, try_edits, help, version };

struct Options {
  Task task = Task::help;
  HostOptions host;
  Path predictions;
  std::vector<Path> counters;
  Path folder;  ///< To write to, or for `report`, to read.
  std::string compiler;
  std::optional<int> size;
  bool only_predicts = false;
  Path readings;
  Words sources;
  Words lint_options;    ///< For lds-lint itself.
  Words compiler_flags;  ///< For its parser.
  Words program;
  std::string build;  ///< A command for the shell.
  Words outputs;      ///< The files that the program writes.
  Words ignored;      ///< Parts of the lines of its output that are not to be compared.
  unsigned runs = 5;
};

/// Throws InputError.
Options parse_options(std::span<const std::string> words);

std::string_view usage();

}  // namespace lds::validate
