#include "analyzer/tool/lint.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CrashRecoveryContext.h>

#include <set>

#include "analyzer/advise/report_builder.h"
#include "analyzer/tool/file_analysis.h"
#include "model/catalog.h"
#include "model/input_error.h"

namespace lds {
namespace {

/// Clang recurses as deep as the source nests. Only the pages that it touches are taken.
constexpr unsigned kStackBytes = 512U << 20;

std::vector<Architecture> targets_for(const SourceFile& file, const LintOptions& options) {
  std::vector<Architecture> targets = options.architectures;
  if (targets.empty()) {
    const bool is_hip = dialect_of(file.path, file.text) == Dialect::hip;
    targets.push_back(find_architecture(options.flags.architecture.value_or(is_hip ? "gfx942" : "sm_90")));
  }
  for (Architecture& target : targets) {
    if (!options.flags.wave64 || target.vendor != Vendor::amd || target.wave_size == kMaxLanes) continue;
    target.wave_size = kMaxLanes;
    target.assume_all("a wave of 64 is taken as two of 32");
  }
  return targets;
}

FileResult analyse_safely(const SourceFile& file, const LintOptions& options) {
  FileResult result;
  const auto analyse = [&] {
    try {
      for (const Architecture& target : targets_for(file, options)) analyse_file(file, target, options, result);
    } catch (const InputError& error) {
      result.failures.push_back({{file.path}, error.what()});
    } catch (const std::exception& error) {
      result.failures.push_back({{file.path}, fmt::format("internal failure: {}", error.what())});
    }
  };
  if (!llvm::CrashRecoveryContext().RunSafelyOnThread(analyse, kStackBytes)) {
    result.failures.push_back({{file.path}, "internal failure: the analysis of this file crashed"});
  }
  return result;
}

}  // namespace

Report lint(std::span<const SourceFile> files, const LintOptions& options) {
  ReportBuilder builder;
  std::vector<Failure> failures;
  std::vector<std::string> without_kernels;
  std::set<std::string> parameter_names;
  for (const SourceFile& file : files) {
    FileResult result = analyse_safely(file, options);
    if (result.launches.empty() && result.omissions.empty() && result.failures.empty() && !options.kernel)
      without_kernels.push_back(file.path);
    for (LaunchResult& launch : result.launches) builder.add(std::move(launch));
    for (const Omission& omission : result.omissions) builder.add_omission(omission);
    llvm::append_range(failures, result.failures);
    parameter_names.merge(result.parameter_names);
  }

  Report report = std::move(builder).finish();
  // A misspelt name must not pass for an answer.
  if (failures.empty() && options.kernel && report.kernels.empty() && report.findings.empty()) {
    failures.push_back({{}, fmt::format("--kernel: there is no kernel '{}'", *options.kernel)});
  }
  for (const std::string& name : llvm::make_first_range(options.overrides.arguments)) {
    if (failures.empty() && !report.kernels.empty() && !parameter_names.contains(name)) {
      failures.push_back({{}, fmt::format("--arg: no kernel has a parameter '{}'", name)});
    }
  }
  report.failures = std::move(failures);
  report.files_without_kernels = std::move(without_kernels);
  return report;
}

}  // namespace lds
