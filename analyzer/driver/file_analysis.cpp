#include "analyzer/driver/file_analysis.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Path.h>

#include <deque>

#include "analyzer/checks/deleted_access.h"
#include "analyzer/confirm/comparison.h"
#include "analyzer/confirm/user_compiler.h"
#include "analyzer/cost/array_sampler.h"
#include "analyzer/cost/attribution.h"
#include "analyzer/frontend/translation_unit.h"
#include "analyzer/lowering/lowering.h"
#include "support/input_error.h"
#include "support/text.h"

namespace lds {
namespace {

Optimisation optimisation_for(const Architecture& target, const CompileFlags& flags) {
  if (flags.device_debug) return {.level = 0};
  // nvcc's -O is for the host code alone.
  return target.vendor == Vendor::nvidia ? Optimisation{.by_ptxas = flags.ptxas_optimises}
                                         : Optimisation{flags.optimisation_level.value_or(3)};
}

struct CompilerOutput {
  std::string compiler;
  Listing listing;
};

/// A compiler that fails is an error, but the predictions still stand.
std::optional<CompilerOutput> ask_compiler(const ParseRequest& source, const LintOptions& options, FileResult& result) {
  const SourceFile& file = source.file;
  const Architecture& target = source.target;
  if (!options.confirm_with) return std::nullopt;
  const CompilerRequest request{*options.confirm_with, file.path,
                                options.kernel && options.kernel->ends_with('>') ? options.kernel : std::nullopt};
  try {
    return CompilerOutput{llvm::sys::path::filename(compiler_name(request, target)).str(),
                          list_with_user_compiler(request, target, source.flags)};
  } catch (const InputError& error) {
    result.diagnostics.errors.push_back({{file.path}, error.what()});
    return std::nullopt;
  }
}

bool may_have_deleted(const LoweredKernel& code) {
  return code.instruction_source != InstructionSource::as_written && !one_sided_arrays(code).empty();
}

/// A file as compiled for one architecture.
class Compilation {
 public:
  Compilation(ParseRequest request, const FileTask& task, const LintOptions& options, FileResult& result)
      : request_(std::move(request)), unit_(request_), task_(task), options_(options), result_(result) {}

  const TranslationUnit& unit() const { return unit_; }

  void analyse() {
    const Architecture& target = request_.target;
    for (const Kernel& kernel : unit_.kernels()) {
      kernels_.push_back(&kernel);
      symbols_.push_back(kernel.symbol);
    }
    if (kernels_.empty()) return;
    lowered_.emplace(unit_.module(), symbols_, target, optimisation_for(target, request_.flags));
    output_ = ask_compiler(request_, options_, result_);
    std::vector<Failure> impossible_instances;
    for (const auto& [index, kernel] : llvm::enumerate(kernels_)) {
      try {
        llvm::append_range(kernel->name.ends_with('>') ? impossible_instances : result_.diagnostics.errors,
                           analyse_kernel(index));
      } catch (const InputError& error) {
        result_.diagnostics.errors.push_back({kernel->location, error.what()});
        result_.diagnostics.skipped.insert({kernel->location, kernel->name});
      }
    }
    // A dispatch over sizes may well instantiate one that it never picks.
    llvm::copy_if(impossible_instances, std::back_inserter(result_.diagnostics.errors), [&](const Failure& error) {
      return llvm::none_of(result_.launches, [&](const LaunchResult& launch) {
        return launch.prediction.launched_at == error.location && launch.prediction.architecture == target.name;
      });
    });
  }

  void profile(const std::set<ArrayDeclaration>& wanted) {
    if (wanted.empty()) return;
    // What the command line says need not be what the program does.
    const bool is_overridden = options_.overrides.block || !options_.overrides.arguments.empty();
    const auto has_one = [&](std::size_t index) {
      return llvm::any_of(unit_.arrays().declarations_for(symbols_[index]),
                          [&](const auto& entry) { return wanted.contains(entry.second); });
    };
    for (const Analysed& launch : analysed_) {
      const KernelView view = view_of(launch.kernel);
      LaunchResult& result = result_.launches[launch.result];
      std::vector<SurveyedArray> arrays;
      for (const auto& [id, declaration] : result.declarations) {
        if (wanted.contains(declaration)) arrays.push_back(unit_.arrays().survey(symbols_[launch.kernel], id));
      }
      result.arrays = profile_arrays(
          view, [&] { return as_written(launch.kernel, has_one); }, request_for(view, launch.plan, options_.limits),
          launch.plan.block_is_assumed || is_overridden, arrays, options_.limits.checks_edit);
    }
    for (const auto& [index, kernel] : llvm::enumerate(kernels_)) {
      if (std::ranges::find(analysed_, index, &Analysed::kernel) != analysed_.end()) continue;
      for (const auto& [id, declaration] : unit_.arrays().declarations_for(kernel->symbol))
        bar_edits(declaration, *kernel);
    }
  }

 private:
  struct Analysed {
    std::size_t kernel = 0;
    PlannedLaunch plan;
    std::size_t result = 0;
  };

  void bar_edits(const ArrayDeclaration& array, const Kernel& unanalysed_user) {
    for (const Analysed& launch : analysed_) {
      for (ArrayProfile& profile : result_.launches[launch.result].arrays) {
        if (result_.launches[launch.result].declarations.at(profile.id) == array)
          profile.source.refuse({Refusal::Kind::unanalysed_user, shortened(unanalysed_user.name)});
      }
    }
  }

  KernelView view_of(std::size_t index, const LoweredKernel& code) const {
    return {unit_, *kernels_[index], code, request_.target, task_.input->config->thresholds};
  }

  KernelView view_of(std::size_t index) const { return view_of(index, lowered_->kernels()[index]); }

  /// Each lowering copies the whole module, so it takes along the other kernels that are likely to be asked for.
  KernelView as_written(std::size_t index, llvm::function_ref<bool(std::size_t)> is_likely) {
    if (!as_written_.contains(index)) {
      std::vector<std::size_t> batch;
      for (std::size_t other = 0; other < kernels_.size(); ++other) {
        if (other == index || (!as_written_.contains(other) && is_likely(other))) batch.push_back(other);
      }
      const auto symbols = llvm::map_to_vector(batch, [&](std::size_t each) { return symbols_[each]; });
      const LoweredModule& plain = unoptimised_.emplace_back(unit_.module(), symbols, request_.target, kAsWritten);
      for (const auto& [each, code] : llvm::zip(batch, plain.kernels())) as_written_[each] = &code;
    }
    return view_of(index, *as_written_.at(index));
  }

  /// Returns the launches that cannot run.
  std::vector<Failure> analyse_kernel(std::size_t index) {
    const KernelView view = view_of(index);
    const Kernel& kernel = view.kernel();
    const LoweredKernel& code = view.lowered();
    for (const Parameter& parameter : kernel.parameters) result_.parameter_names.insert(parameter.name);
    if (code.static_shared_bytes > view.target().max_static_shared_bytes) {
      throw InputError("'{}' declares {} bytes of shared memory, and {} allows {}", kernel.name,
                       code.static_shared_bytes, view.target().name, view.target().max_static_shared_bytes);
    }
    const auto needs_source_form = [&](std::size_t each) {
      return may_have_deleted(lowered_->kernels()[each]) || Attribution::is_needed(view_of(each));
    };
    const std::optional<KernelView> plain =
        may_have_deleted(code) ? std::optional(as_written(index, needs_source_form)) : std::nullopt;
    std::optional<Attribution> attribution;
    if (Attribution::is_needed(view)) attribution.emplace(view, as_written(index, needs_source_form).lowered());
    const KernelView attributed = attribution ? view.through(*attribution) : view;
    const std::vector<LaunchFinding> differences =
        output_ ? compare_instructions(view, output_->listing, output_->compiler) : std::vector<LaunchFinding>();
    std::vector<Failure> impossible;
    for (auto [number, plan] : llvm::enumerate(plan_launches(kernel, code.block_hints, options_.overrides))) {
      if (!task_.launches.empty()) {
        const auto chosen = task_.launches.find({kernel.symbol, view.target().name, number});
        if (chosen == task_.launches.end()) continue;
        plan.block = chosen->second;
        plan.other_blocks.clear();
      }
      if (const std::optional<std::string> error = launch_error(kernel, plan, view.target())) {
        impossible.push_back({plan.launch.location.value_or(kernel.location), *error});
        continue;
      }
      analysed_.push_back({index, plan, result_.launches.size()});
      LaunchResult& launch =
          result_.launches.emplace_back(analyse_launch(attributed, plain ? &*plain : nullptr, plan, options_.limits));
      launch.number = number;
      if (options_.finds_fixes) launch.declarations = unit_.arrays().declarations_for(kernel.symbol);
      llvm::append_range(launch.findings, differences);
      if (output_)
        launch.prediction.instruction_source =
            differences.empty() ? InstructionSource::confirmed : InstructionSource::contradicted;
    }
    return impossible;
  }

  ParseRequest request_;
  TranslationUnit unit_;
  const FileTask& task_;
  const LintOptions& options_;
  FileResult& result_;
  std::vector<const Kernel*> kernels_;
  std::vector<std::string> symbols_;
  std::optional<LoweredModule> lowered_;
  std::deque<LoweredModule> unoptimised_;
  std::map<std::size_t, const LoweredKernel*> as_written_;
  std::optional<CompilerOutput> output_;
  std::vector<Analysed> analysed_;
};

std::set<ArrayDeclaration> arrays_to_profile(const FileTask& task, const FileResult& result) {
  std::set<ArrayDeclaration> wanted;
  for (const LaunchResult& launch : result.launches) {
    std::set<ArrayId> arrays = task.arrays;
    for (const LaunchFinding& found : launch.findings) {
      if (found.finding.severity == Severity::warning && task.launches.empty()) arrays.insert(found.finding.array_id);
    }
    for (const auto& [id, declaration] : launch.declarations) {
      if (arrays.contains(id)) wanted.insert(declaration);
    }
  }
  return wanted;
}

}  // namespace

FileResult analyse_file(const FileTask& task, const FileSetting& setting, const LintOptions& options,
                        FileDependencies& dependencies) {
  const Input& input = *task.input;
  ParseRequest request{.file = input.file,
                       .dialect = setting.dialect,
                       .flags = setting.flags,
                       .project = input.project.get(),
                       .only_kernel = options.kernel,
                       .configured = input.config->launches,
                       .incoming = task.incoming,
                       .wanted_externals = task.wanted_externals,
                       .edited_texts = task.edited_texts,
                       .cache = options.cache.get(),
                       .dependencies = &dependencies};
  request.edited_texts.insert(options.edited_texts.begin(), options.edited_texts.end());
  for (const LaunchKey& key : llvm::make_first_range(task.launches)) request.only_symbols.insert(std::get<0>(key));
  if (auto edited = request.edited_texts.extract(real_path(input.file.path)))
    request.file.text = std::move(edited.mapped());
  FileResult result{.targets = setting.targets};
  try {
    // The process is about to end, which frees them sooner than their destructors would.
    auto& compilations = *new std::deque<Compilation>;
    llvm::BuryPointer(&compilations);
    for (const Architecture& target : result.targets) {
      request.target = target;
      const auto known = task.headers.find(target.name);
      request.headers = known != task.headers.end() ? std::optional(known->second) : std::nullopt;
      const TranslationUnit& unit = compilations.emplace_back(request, task, options, result).unit();
      result.links = unit.links();
      if (const std::optional<HeaderSet> headers = unit.headers_to_repeat()) result.headers[target.name] = *headers;
      if (!task.wanted_externals.empty()) break;
      llvm::append_range(result.diagnostics.errors, unit.diagnostics().errors);
      llvm::append_range(result.diagnostics.notes, unit.diagnostics().notes);
      result.diagnostics.skipped.insert(unit.diagnostics().skipped.begin(), unit.diagnostics().skipped.end());
      compilations.back().analyse();
    }
    // An array that conflicts on one architecture is edited for all.
    const std::set<ArrayDeclaration> wanted = arrays_to_profile(task, result);
    for (Compilation& compilation : compilations) compilation.profile(wanted);
  } catch (const InputError& error) {
    result.diagnostics.errors.push_back({{input.file.path}, error.what()});
  }
  return result;
}

}  // namespace lds
