#include "analyzer/tool/file_analysis.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "analyzer/advise/deleted_accesses.h"
#include "analyzer/confirm/comparison.h"
#include "analyzer/confirm/user_compiler.h"
#include "analyzer/lowering/lowering.h"
#include "model/input_error.h"

namespace lds {
namespace {

bool is_header(const std::string& path) {
  return llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc"}, llvm::sys::path::extension(path));
}

Optimisation optimisation_for(const Architecture& target, const CompileFlags& flags) {
  if (flags.device_debug) return {.level = 0};
  // nvcc's -O is for the host code alone.
  return target.vendor == Vendor::nvidia ? Optimisation{.by_ptxas = flags.ptxas_optimises}
                                         : Optimisation{flags.optimisation_level};
}

struct CompilerOutput {
  std::string compiler;
  Listing listing;
};

/// A compiler that fails is an error, but the predictions still stand.
std::optional<CompilerOutput> ask_compiler(const SourceFile& file, const Architecture& target,
                                           const LintOptions& options, FileResult& result) {
  if (!options.confirm_with) return std::nullopt;
  const CompilerRequest request{*options.confirm_with, file.path,
                                options.kernel && options.kernel->ends_with('>') ? options.kernel : std::nullopt};
  try {
    return CompilerOutput{llvm::sys::path::filename(compiler_name(request, target)).str(),
                          list_with_user_compiler(request, target, options.flags)};
  } catch (const InputError& error) {
    result.failures.push_back({{file.path}, error.what()});
    return std::nullopt;
  }
}

void analyse_kernel(const KernelView& view, const KernelView* as_written, const std::optional<CompilerOutput>& output,
                    const LintOptions& options, FileResult& result) {
  const Kernel& kernel = view.kernel();
  for (const Parameter& parameter : kernel.parameters) result.parameter_names.insert(parameter.name);
  if (const std::uint64_t bytes = view.lowered().static_shared_bytes; bytes > view.target().max_static_shared_bytes) {
    result.failures.push_back(
        {kernel.place, fmt::format("'{}' declares {} bytes of shared memory, and {} allows {}", kernel.name, bytes,
                                   view.target().name, view.target().max_static_shared_bytes)});
    return;
  }
  const std::vector<Observation> differences =
      output ? compare_instructions(view, output->listing, output->compiler) : std::vector<Observation>();
  for (const PlannedLaunch& plan : plan_launches(kernel, view.lowered().block_hints, options.overrides)) {
    if (const std::optional<std::string> fault = launch_fault(kernel, plan, view.target())) {
      result.failures.push_back({plan.launch.place.value_or(kernel.place), *fault});
      continue;
    }
    LaunchResult& launch = result.launches.emplace_back(analyse_launch(view, as_written, plan, options.limits));
    llvm::append_range(launch.observations, differences);
    if (output)
      launch.prediction.instruction_source =
          differences.empty() ? InstructionSource::confirmed : InstructionSource::contradicted;
  }
}

}  // namespace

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
  std::optional<LoweredModule> unoptimised;
  const std::optional<CompilerOutput> output = ask_compiler(file, target, options, result);
  for (const auto& [index, kernel, code] : llvm::enumerate(unit.kernels(), lowered.kernels())) {
    std::optional<KernelView> as_written;
    if (code.instruction_source != InstructionSource::as_written && !one_sided_arrays(code).empty()) {
      if (!unoptimised) unoptimised.emplace(unit.module(), symbols, target, Optimisation{.level = 0});
      as_written.emplace(unit, kernel, unoptimised->kernels()[index], target);
    }
    analyse_kernel(KernelView(unit, kernel, code, target), as_written ? &*as_written : nullptr, output, options,
                   result);
  }
}

}  // namespace lds
