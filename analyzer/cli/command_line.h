#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "analyzer/core/sweep.h"
#include "analyzer/driver/lint.h"

namespace lds {

struct CommandLine {
  enum class Task : std::uint8_t { lint, serve_editor, describe_code, list_architectures, help, version };
  enum class Format : std::uint8_t { text, json, html, sarif, github };
  enum class Editing : std::uint8_t { none, diff, fix };

  Task task = Task::lint;
  Format format = Format::text;
  Editing editing = Editing::none;
  std::optional<Location> explain;                ///< A line of 0 stands for every conflict, and no file for any.
  FindingCode code = FindingCode::bank_conflict;  ///< To describe.
  Selection selection;
  std::string piped_name;  ///< If not empty, standard input is linted as this file.
  std::string baseline;
  bool writes_baseline = false;
  LintOptions options;
  std::vector<SweptName> swept;
  std::optional<Severity> fail_on = Severity::warning;
  bool strict = false;
  bool is_verbose = false;
  bool uses_cache = true;
};

/// Throws InputError.
CommandLine parse_command_line(std::span<const std::string> words);

}  // namespace lds
