#include "analyzer/tool/lint.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Path.h>

#include <set>

#include "analyzer/advise/report_builder.h"
#include "analyzer/lowering/lowering.h"
#include "model/catalog.h"
#include "model/input_error.h"

namespace lds {
namespace {

/// Clang recurses as deep as the source nests. Only the pages that it touches are taken.
constexpr unsigned kStackBytes = 512U << 20;

struct FileResult {
  std::vector<LaunchResult> launches;
  std::vector<Omission> omissions;
  std::vector<Failure> failures;
  std::set<std::string> parameter_names;
};

bool is_header(const std::string& path) {
  return llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc"}, llvm::sys::path::extension(path));
}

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

Optimisation optimisation_for(const Architecture& target, const CompileFlags& flags) {
  if (flags.device_debug) return {.level = 0};
  // nvcc's -O is for the host code alone.
  return target.vendor == Vendor::nvidia ? Optimisation{.by_ptxas = flags.ptxas_optimises}
                                         : Optimisation{flags.optimisation_level};
}

void analyse_kernel(const KernelView& view, const LintOptions& options, FileResult& result) {
  const Kernel& kernel = view.kernel();
  for (const Parameter& parameter : kernel.parameters) result.parameter_names.insert(parameter.name);
  for (const PlannedLaunch& plan : plan_launches(kernel, view.lowered().block_hints, options.overrides)) {
    if (const std::optional<std::string> fault = launch_fault(kernel, plan, view.target())) {
      result.failures.push_back({plan.launch.place.value_or(kernel.place), *fault});
    } else {
      result.launches.push_back(analyse_launch(view, plan, options.limits));
    }
  }
}

void analyse_file(const SourceFile& file, const Architecture& target, const LintOptions& options, FileResult& result) {
  const TranslationUnit unit(file, target, options.flags, options.kernel);
  if (!unit.errors().empty() && is_header(file.path)) {
    result.omissions.push_back(unit.errors().front());
    result.omissions.back().message.insert(
        0, fmt::format("'{}' is not analysed, as it does not compile by itself: ", file.path));
    return;
  }
  llvm::append_range(result.failures, unit.errors());
  llvm::append_range(result.omissions, unit.omissions());
  if (unit.kernels().empty()) return;

  std::vector<std::string> symbols;
  for (const Kernel& kernel : unit.kernels()) symbols.push_back(kernel.symbol);
  const LoweredModule lowered(unit.module(), symbols, target, optimisation_for(target, options.flags));
  for (const auto& [kernel, code] : llvm::zip(unit.kernels(), lowered.kernels())) {
    analyse_kernel(KernelView(unit, kernel, code, target), options, result);
  }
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
