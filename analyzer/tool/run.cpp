#include "analyzer/tool/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "analyzer/report/architecture_table.h"
#include "analyzer/report/text_report.h"
#include "analyzer/tool/command_line.h"
#include "model/catalog.h"
#include "model/input_error.h"
#include "model/prediction_json.h"

namespace lds {
namespace {

SourceFile read_source(const std::string& path) {
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path)) {
    throw InputError("cannot read it: it is {}",
                     llvm::sys::fs::is_directory(path) ? "a directory" : "not a regular file");
  }
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) throw InputError("cannot read it: {}", buffer.getError().message());
  llvm::StringRef text = (*buffer)->getBuffer();
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    throw InputError("cannot read it: it is UTF-16; save it as UTF-8");
  if (text.contains('\0')) throw InputError("cannot read it: it holds NUL bytes, so it is no source text");
  text.consume_front("\xEF\xBB\xBF");  // It would count in the first line's columns.
  return {path, text.str()};
}

ExitStatus status_of(const Report& report, const CommandLine& line) {
  if (!report.failures.empty()) return ExitStatus::failure;
  const bool fails = llvm::any_of(report.findings, [&](const Finding& finding) {
    return (line.fail_on && finding.severity >= *line.fail_on) ||
           (line.strict && finding.code == FindingCode::not_analysed);
  });
  return fails ? ExitStatus::findings : ExitStatus::clean;
}

Outcome run_lint(const CommandLine& line, Colours colours) {
  std::vector<SourceFile> files;
  std::vector<Failure> unread;
  for (const std::string& path : line.paths) {
    try {
      files.push_back(read_source(path));
    } catch (const InputError& error) {
      unread.push_back({{path}, error.what()});
    }
  }
  Report report = files.empty() ? Report() : lint(files, line.options);
  report.failures.insert(report.failures.begin(), unread.begin(), unread.end());
  return {status_of(report, line),
          line.format == CommandLine::Format::json ? to_json(report) : to_text(report, colours.output),
          failures_to_text(report, colours.errors)};
}

}  // namespace

Outcome run(std::span<const std::string> arguments, Colours colours) {
  try {
    const CommandLine line = parse_command_line(arguments);
    const std::vector<Architecture>& chosen = line.options.architectures;
    switch (line.task) {
      case CommandLine::Task::help: return {.output = std::string(usage())};
      case CommandLine::Task::version: return {.output = "lds-lint " LDS_VERSION "\n"};
      case CommandLine::Task::list_architectures:
        return {.output = describe_architectures(chosen.empty() ? built_in_architectures() : chosen)};
      case CommandLine::Task::lint: break;
    }
    return run_lint(line, colours);
  } catch (const InputError& error) {
    return {ExitStatus::failure, "", failures_to_text({.failures = {{{}, error.what()}}}, colours.errors)};
  }
}

}  // namespace lds
