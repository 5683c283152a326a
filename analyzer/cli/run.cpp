#include "analyzer/cli/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include <system_error>

#include "analyzer/cache/cache.h"
#include "analyzer/cli/command_line.h"
#include "analyzer/cli/usage.h"
#include "analyzer/driver/apply_fixes.h"
#include "analyzer/driver/sweep_run.h"
#include "analyzer/lsp/server.h"
#include "analyzer/policy/baseline.h"
#include "analyzer/report/architecture_table.h"
#include "analyzer/report/finding_docs.h"
#include "analyzer/report/github_report.h"
#include "analyzer/report/html_report.h"
#include "analyzer/report/json_report.h"
#include "analyzer/report/sarif_report.h"
#include "analyzer/report/sweep_report.h"
#include "analyzer/report/text_report.h"
#include "model/hardware/catalog.h"
#include "support/input_error.h"
#include "support/text.h"

namespace lds {
namespace {

ExitStatus status_of(const Report& report, const CommandLine& line) {
  if (!report.failures.empty()) return ExitStatus::failure;
  const bool fails = llvm::any_of(report.findings, [&](const Finding& finding) {
    return (line.fail_on && finding.severity >= *line.fail_on) ||
           (line.strict && finding.code == FindingCode::not_analysed);
  });
  const auto is_excused = [&](const SkippedKernel& kernel) {
    return llvm::any_of(report.silenced, [&](const Finding& note) {
      return note.code == FindingCode::not_analysed && note.location.file == kernel.location.file &&
             (note.location.line == kernel.location.line || kernel.location.line == 0);
    });
  };
  return fails || (line.strict && !llvm::all_of(report.skipped, is_excused)) ? ExitStatus::findings : ExitStatus::clean;
}

/// The line that --explain names, with the file spelt as the report has it.
std::optional<Location> find_line(const std::optional<Location>& wanted, Report& report) {
  if (!wanted || wanted->line == 0) return wanted;
  for (const KernelPrediction& kernel : report.kernels) {
    for (const SharedAccess& access : kernel.accesses) {
      for (const Location& place : access.places()) {
        const bool is_in_file = wanted->file.empty() || place.file.ends_with("/" + wanted->file) ||
                                real_path(place.file) == real_path(wanted->file);
        if (place.line == wanted->line && is_in_file)
          return Location{wanted->file.empty() ? "" : place.file, wanted->line};
      }
    }
  }
  report.failures.push_back({{},
                             fmt::format("--explain: no kernel that was analysed accesses shared memory at line {}{}",
                                         wanted->line, wanted->file.empty() ? "" : " of " + wanted->file)});
  return wanted;
}

std::string in_format(const Report& report, CommandLine::Format format, const TextStyle& style) {
  switch (format) {
    case CommandLine::Format::json: return to_json(report);
    case CommandLine::Format::html: return to_html(report);
    case CommandLine::Format::sarif: return to_sarif(report, LDS_VERSION);
    case CommandLine::Format::github: return to_github_annotations(report);
    case CommandLine::Format::text: break;
  }
  return to_text(report, style);
}

/// What is neither the input's fault nor the system's is a fault of ours.
std::string message_of(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of memory";
  const bool is_expected =
      dynamic_cast<const InputError*>(&error) != nullptr || dynamic_cast<const std::system_error*>(&error) != nullptr;
  return std::string(is_expected ? "" : "internal failure: ") + error.what();
}

std::shared_ptr<Cache> cache_for(const CommandLine& line, const ProcessEnvironment& environment) {
  return line.uses_cache && environment.cache_folder ? std::make_shared<Cache>(*environment.cache_folder) : nullptr;
}

/// The protocol asks for the status 1 if the editor ends the server without shutting it down.
Outcome serve(const CommandLine& line, const ProcessEnvironment& environment) {
  ServerOptions options{line.selection, line.options, line.baseline};
  options.lint.cache = cache_for(line, environment);
  options.lint.confirms = false;
  return {serve_editor(options, LDS_VERSION) ? ExitStatus::clean : ExitStatus::findings};
}

class LintRun {
 public:
  LintRun(CommandLine line, std::string piped_bytes, const ProcessEnvironment& environment)
      : line_(std::move(line)), environment_(environment), piped_bytes_(std::move(piped_bytes)) {
    LintOptions& options = line_.options;
    options.workers.show_progress = environment.show_progress;
    options.cache = cache_for(line_, environment);
    if (!line_.baseline.empty() && !line_.writes_baseline)
      options.baseline = std::make_shared<Baseline>(Baseline::read(line_.baseline));
    if (is_piped()) read_piped_file();
    files_ = gather_inputs(line_.selection);
    if (is_piped() && line_.editing != none) options.own_files = {real_path(line_.piped_name)};
    if (line_.selection.are_changed) narrow_to_named_files();
  }

  Outcome run() {
    if (!line_.swept.empty()) return sweep();
    if (line_.writes_baseline) record_baseline();
    FixedSources sources = line_.editing == none ? FixedSources{lint(files_.inputs, line_.options)}
                                                 : lint_and_fix(files_.inputs, line_.options);
    if (line_.editing == fix && !is_piped() && !sources.write())
      sources.report_what_is_stored(files_.inputs, line_.options);
    Report& report = sources.report;
    report.failures.insert(report.failures.begin(), files_.unread.begin(), files_.unread.end());
    report.excluded_files = files_.excluded;

    const bool prints_source = line_.editing == diff || (line_.editing == fix && is_piped());
    const TextStyle style{prints_source ? environment_.colours_errors : environment_.colours_output,
                          find_line(line_.explain, report), line_.editing == diff, line_.is_verbose};
    Outcome outcome{status_of(report, line_), in_format(report, line_.format, style),
                    printable(report.dump) + failures_to_text(report, environment_.colours_errors)};
    if (!prints_source) return outcome;
    if (line_.editing == diff && !report.applied.empty() && line_.fail_on)
      outcome.status = std::max(outcome.status, ExitStatus::findings);
    outcome.errors.insert(0, outcome.output);
    outcome.output = line_.editing == diff ? sources.patch() : edited_input(sources);
    return outcome;
  }

 private:
  using enum CommandLine::Editing;

  bool is_piped() const { return !line_.piped_name.empty(); }

  /// Some values may well not compile, so it is a failure only if none does.
  Outcome sweep() const {
    if (!files_.unread.empty())
      return {ExitStatus::failure, "", failures_to_text({.failures = files_.unread}, environment_.colours_errors)};
    const Sweep found = run_sweep(files_.inputs, line_.swept, line_.options);
    const bool all_fail = llvm::all_of(
        found.variants, [](const SweepVariant& each) { return each.rows.empty() && !each.errors.empty(); });
    return {all_fail ? ExitStatus::failure : ExitStatus::clean,
            line_.format == CommandLine::Format::json ? to_json(found) : to_text(found)};
  }

  void read_piped_file() {
    try {
      line_.selection.piped = {line_.piped_name, source_text_of(piped_bytes_)};
    } catch (const InputError& error) {
      throw InputError("standard input: {}", error.what());
    }
  }

  std::string edited_input(const FixedSources& sources) const {
    if (sources.changes.empty()) return piped_bytes_;
    return std::string(piped_bytes_.starts_with(kByteOrderMark) ? kByteOrderMark : "") +
           sources.changes.begin()->second.after;
  }

  void narrow_to_named_files() {
    for (const std::string& path : line_.selection.paths) {
      line_.options.own_files.insert(real_path(path));
      for (const std::string& file : files_below(path)) line_.options.own_files.insert(real_path(file));
    }
  }

  /// The run then goes on under the new baseline, and so shows what later runs will.
  void record_baseline() {
    Baseline baseline =
        llvm::sys::fs::exists(line_.baseline) ? Baseline::read(line_.baseline) : Baseline(line_.baseline);
    line_.options.finds_fixes = false;
    const Report report = lint(files_.inputs, line_.options);
    if (!report.failures.empty() || !files_.unread.empty()) {
      files_.unread.push_back(
          {{line_.baseline}, "not written, as it would lack the findings of what failed; mend or exclude that"});
      return;
    }
    SourceTexts texts(files_.inputs, {});
    baseline.update(report, [&](const std::string& file) -> llvm::StringRef { return texts.of(file); });
    baseline.write();
    line_.options.baseline = std::make_shared<Baseline>(Baseline::read(line_.baseline));
  }

  CommandLine line_;
  const ProcessEnvironment& environment_;
  std::string piped_bytes_;
  Inputs files_;
};

}  // namespace

Outcome run(std::span<const std::string> arguments, const ProcessEnvironment& environment) {
  std::string unedited;  // An editor puts the output of --fix in place of its buffer, whatever went wrong.
  try {
    const CommandLine line = parse_command_line(arguments);
    const std::vector<Architecture>& chosen = line.options.architectures;
    switch (line.task) {
      case CommandLine::Task::help: return {.output = usage()};
      case CommandLine::Task::version: return {.output = "lds-lint " LDS_VERSION "\n"};
      case CommandLine::Task::describe_code: return {.output = std::string(page_of(line.code))};
      case CommandLine::Task::list_architectures:
        return {.output = describe_architectures(chosen.empty() ? built_in_architectures() : chosen)};
      case CommandLine::Task::serve_editor: return serve(line, environment);
      case CommandLine::Task::lint: break;
    }
    const std::string piped = line.piped_name.empty() ? "" : environment.read_input();
    if (line.editing == CommandLine::Editing::fix) unedited = piped;
    return LintRun(line, piped, environment).run();
  } catch (const std::exception& error) {
    return {ExitStatus::failure, unedited,
            failures_to_text({.failures = {{{}, message_of(error)}}}, environment.colours_errors)};
  }
}

}  // namespace lds
