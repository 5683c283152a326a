#include "analyzer/driver/file_analysis.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/BuryPointer.h>

#include <deque>

#include "analyzer/confirm/confirmation.h"
#include "analyzer/driver/array_profiling.h"
#include "analyzer/driver/batch_cache.h"
#include "analyzer/driver/chosen_launches.h"
#include "analyzer/driver/compiled_analysis.h"
#include "analyzer/driver/early_host_side.h"
#include "analyzer/driver/file_setting.h"
#include "analyzer/driver/kernel_analysis.h"
#include "analyzer/driver/kernel_shards.h"
#include "analyzer/driver/unread_kernels.h"
#include "analyzer/project/compiled_file.h"
#include "support/input_error.h"

namespace lds {
namespace {

/// One job. It is called with the job's kind.
class FileWork {
 public:
  FileWork(const FileJob& job, const LintOptions& options, const JobContext& context)
      : job_(job),
        options_(options),
        context_(context),
        environment_{job.input->project.get(), options.cache.get(), context.dependencies, result_.parses,
                     !job.is_for_fixes()} {}

  FileResult run() {
    try {
      if (compiled_format_of(job_.input->file.path)) {
        const bool is_wanted = std::holds_alternative<Analyse>(job_.job);
        return is_wanted ? analyse_compiled_file(*job_.input, options_, context_) : FileResult();
      }
      setting_ = setting_of(*job_.input, options_, context_.dependencies);
      result_.targets = setting_.targets;
      result_.other_targets = setting_.other_targets;
      std::visit(*this, job_.job);
    } catch (const InputError& error) {
      result_.diagnostics.errors.push_back({{job_.input->file.path}, error.what()});
    }
    return std::move(result_);
  }

  void operator()(const Analyse& job) {
    for (const Architecture& target : setting_.targets) analyse_all(compile(input_for(target)), job);
    const std::set<ArrayDeclaration> wanted = arrays_with_warnings(result_.launches);
    if (wanted.empty()) return;
    context_.save_progress(result_);
    for (Compilation& compilation : compilations_) add_profiles(compilation, wanted);
    complete_profiles(launched_, compilations_, options_, result_.launches);
  }

  void operator()(const FindCalls& job) {
    // The host code is the same for all architectures.
    ParseInput input = input_for(setting_.targets.front());
    input.wanted_externals = job.callees;
    result_.links = find_external_calls(input, recipe_for(input.target), environment_);
  }

  void operator()(const FindDefinitions& job) {
    const TranslationUnit unit(input_for(setting_.targets.front()), std::nullopt, {}, environment_);
    if (unit.kernels().empty()) result_.diagnostics.errors = unit.diagnostics().errors;
    for (const std::string& name : job.names) result_.definitions[name] = unit.definitions_of(name);
  }

  void operator()(const ProfileArrays& job) {
    for_each_chosen(
        job.launches, {},
        [&](const Launched& launch) {
          return LaunchResult{
              {.architecture = launch.compilation->target().name, .symbol = launch.view().kernel().symbol}};
        },
        ProfilePurpose::choose_layout);
  }

  void operator()(const TryEdit& job) {
    for_each_chosen(
        job.launches, job.texts,
        [&](const Launched& launch) { return analyse(*launch.compilation, launch.kernel, launch.plan); },
        ProfilePurpose::check_edit);
  }

 private:
  ParseInput input_for(const Architecture& target, EditedTexts texts = {}) const {
    const Input& given = *job_.input;
    texts.insert(options_.edited_texts.begin(), options_.edited_texts.end());
    SourceFile file = given.file;
    if (auto edited = texts.extract(real_path(file.path))) file.text = std::move(edited.mapped());
    return {std::move(file),  setting_.dialect,       target,           setting_.flags,
            std::move(texts), given.config->launches, options_.kernels, options_.headers};
  }

  std::optional<ParseRecipe> recipe_for(const Architecture& target) const {
    const auto known = job_.recipes.find(target.name);
    return known != job_.recipes.end() ? std::optional(known->second) : std::nullopt;
  }

  /// With --confirm, the user's compiler runs meanwhile. If that fails, it is an error, but the model's counts stand.
  Compilation& compile(const ParseInput& input) {
    const std::optional<ParseRecipe> recipe = recipe_for(input.target);
    std::optional<EarlyHostSide> host;
    if (!recipe && context_.cores > 1)
      host.emplace(input, job_.incoming, environment_, options_.workers.limits.mebibytes);
    const auto read_ahead = [&](const ParseRecipe& wanted) { return host ? host->take(wanted) : std::nullopt; };
    std::unique_ptr<Confirmation> confirmation;
    CompilerInput given = compiler_input_for(input);
    if (is_confirmed(*job_.input, options_) && !std::holds_alternative<ProfileArrays>(job_.job))
      confirmation = std::make_unique<Confirmation>(options_.compiler, given, input.target, context_.deadline);
    Compilation& compilation = compilations_.emplace_back(input, recipe, job_, options_, environment_, read_ahead);
    const TranslationUnit& unit = compilation.unit();
    if (!confirmation || (unit.kernels().empty() && unit.diagnostics().errors.empty())) return compilation;
    given.flags = unit.flags_needed();
    given.instances = unit.instances();
    given.appended_text = unit.wrapper_text();
    try {
      const bool wants_some = (!options_.kernels.empty() || input.only_symbols) && unit.diagnostics().errors.empty();
      confirmation->finish(given, wants_some ? std::span(unit.kernels()) : std::span<const Kernel>(),
                           context_.dependencies);
      confirmation->lower(unit.kernels(), options_.verifies_ir);
      confirmations_[&compilation] = std::move(confirmation);
    } catch (const InputError& error) {
      // An edit that the compiler does not take is no edit to make.
      if (std::holds_alternative<TryEdit>(job_.job)) throw;
      result_.diagnostics.errors.push_back({{input.file.path}, fmt::format("--confirm: {}", error.what())});
    }
    return compilation;
  }

  CompilerInput compiler_input_for(const ParseInput& input) const {
    CompilerInput given{.path = input.file.path, .flags = input.flags, .edited_texts = input.edited_texts};
    if (input.file.text != text_or_nothing(input.file.path)) given.edited_texts[input.file.path] = input.file.text;
    for (const std::string& name : options_.kernels) {
      if (name.ends_with('>')) given.instances.insert(name);
    }
    return given;
  }

  Confirmation* confirmation_of(const Compilation& compilation) const {
    const auto found = confirmations_.find(&compilation);
    return found != confirmations_.end() ? found->second.get() : nullptr;
  }

  /// Null unless the user's compiler has made the kernel.
  const ConfirmedKernel* confirmed(Compilation& compilation, std::size_t kernel, const PlannedLaunch& plan) const {
    Confirmation* confirmation = confirmation_of(compilation);
    if (confirmation == nullptr) return nullptr;
    const KernelView model = compilation.attributed(kernel);
    return confirmation->confirm(model, request_for(model, plan, options_.evaluation));
  }

  LaunchResult analyse(Compilation& compilation, std::size_t kernel, const PlannedLaunch& plan) const {
    const std::optional<KernelView> written = compilation.with_deleted_accesses(kernel);
    const KernelView* plain = written ? &*written : nullptr;
    if (const ConfirmedKernel* real = confirmed(compilation, kernel, plan))
      return real->analyse(plain, plan, options_.evaluation);
    LaunchResult result = analyse_launch(compilation.attributed(kernel), plain, plan, options_.evaluation);
    if (const Confirmation* confirmation = confirmation_of(compilation)) {
      result.findings.push_back(
          {{FindingCode::compiler_differs, Severity::note, result.prediction.location,
            fmt::format("{} made no code that can be told to be '{}', so its counts are not confirmed",
                        confirmation->name(), result.prediction.name)}});
    }
    return result;
  }

  /// Throws InputError if the kernel cannot run at all.
  std::vector<PlannedLaunch> plans_for(const KernelView& view) const {
    const std::uint64_t bytes = view.lowered().static_shared_bytes;
    if (bytes > view.target().max_static_shared_bytes) {
      throw InputError("'{}' declares {} bytes of shared memory, and {} allows {}", view.kernel().name, bytes,
                       view.target().name, view.target().max_static_shared_bytes);
    }
    return plan_launches(view.kernel(), view.lowered().block_hints, options_.overrides);
  }

  void analyse_all(Compilation& compilation, const Analyse& job) {
    const TranslationUnit& unit = compilation.unit();
    FileDiagnostics& diagnostics = result_.diagnostics;
    result_.links = unit.links();
    result_.recipes[compilation.target().name] = unit.recipe();
    llvm::append_range(diagnostics.errors, unit.diagnostics().errors);
    llvm::append_range(diagnostics.notes, unit.diagnostics().notes);
    diagnostics.skipped.insert(unit.diagnostics().skipped.begin(), unit.diagnostics().skipped.end());
    llvm::append_range(diagnostics.inactive, unit.diagnostics().inactive);
    diagnostics.taken.insert(unit.diagnostics().taken.begin(), unit.diagnostics().taken.end());
    diagnostics.names_found.insert(unit.diagnostics().names_found.begin(), unit.diagnostics().names_found.end());
    if (Confirmation* confirmation = confirmation_of(compilation))
      analyse_unread_kernels(unit, *confirmation, compilation.target(), *job_.input, options_, result_);

    // All kernels are wanted, so it is always given a whole batch.
    const auto work = [&](std::span<const std::size_t> kernels) {
      const Compilation::Batch& batch = compilation.batch_of(kernels.front());
      AnalysedKernels analysed =
          analyse_or_recall(compilation, batch, options_, must_run_here(compilation) ? nullptr : options_.cache.get(),
                            [&] { return analyse_kernels(compilation, batch); });
      if (!job.profiles_arrays) return analysed;
      for (auto&& [planned, launch] : llvm::zip_equal(analysed.plans, analysed.result.launches))
        launch.declarations = compilation.declarations_of(planned.first);
      return analysed;
    };
    const auto all = llvm::seq(compilation.kernel_count());
    add(in_shards(compilation, {all.begin(), all.end()}, work), compilation);
  }

  /// The user's compiler and the dumps must see the work being done, and in this process.
  bool must_run_here(const Compilation& compilation) const {
    return confirmation_of(compilation) != nullptr ||
           llvm::any_of(options_.dumps, [](Dump dump) { return dump != Dump::parses; });
  }

  AnalysedKernels in_shards(const Compilation& compilation, const std::set<std::size_t>& kernels,
                            const ShardWork& work) const {
    return analyse_in_shards(compilation, kernels, must_run_here(compilation) ? 1 : context_.cores, work,
                             options_.workers.limits, context_);
  }

  /// Shards have to optimise their kernels again for this, but the findings are saved by now.
  void add_profiles(Compilation& compilation, const std::set<ArrayDeclaration>& wanted) {
    std::vector<Launched> reaching;
    std::set<std::size_t> kernels;
    for (const Launched& launch : launched_) {
      if (launch.compilation != &compilation || !reaches_any(result_.launches[launch.result], wanted)) continue;
      reaching.push_back(launch);
      kernels.insert(launch.kernel);
    }
    const auto profile = [&](std::span<const std::size_t> shard) {
      AnalysedKernels own;
      for (const Launched& launch : reaching) {
        if (!std::ranges::binary_search(shard, launch.kernel)) continue;
        own.plans.emplace_back(launch.kernel, launch.plan);
        own.result.launches.push_back(result_.launches[launch.result]);
      }
      profile_wanted_arrays(launches_in(own, compilation, 0), wanted, options_, own.result.launches);
      return own;
    };
    AnalysedKernels profiled = in_shards(compilation, kernels, profile);
    for (auto&& [launch, result] : llvm::zip_equal(reaching, profiled.result.launches))
      result_.launches[launch.result] = std::move(result);
  }

  /// `first` is the place that the first of them has among the results.
  static std::vector<Launched> launches_in(const AnalysedKernels& analysed, Compilation& compilation,
                                           std::size_t first) {
    std::vector<Launched> launches;
    launches.reserve(analysed.plans.size());
    for (const auto& [kernel, plan] : analysed.plans)
      launches.push_back({&compilation, kernel, plan, first + launches.size()});
    return launches;
  }

  void add(AnalysedKernels analysed, Compilation& compilation) {
    llvm::append_range(launched_, launches_in(analysed, compilation, result_.launches.size()));
    llvm::move(analysed.result.launches, std::back_inserter(result_.launches));
    result_.parameter_names.merge(analysed.result.parameter_names);
    result_.dump += analysed.result.dump;

    FileDiagnostics& diagnostics = result_.diagnostics;
    std::vector<Failure> impossible_instances;
    for (const auto& [index, errors] : analysed.errors) {
      const Kernel& kernel = compilation.unit().kernels()[index];
      llvm::append_range(kernel.name.ends_with('>') ? impossible_instances : diagnostics.errors,
                         errors.impossible_launches);
      if (!errors.why_skipped) continue;
      diagnostics.errors.push_back({kernel.location, *errors.why_skipped});
      diagnostics.skipped.insert({kernel.location, kernel.name});
    }
    // A dispatch over sizes may well instantiate one that it never picks.
    llvm::copy_if(impossible_instances, std::back_inserter(diagnostics.errors), [&](const Failure& error) {
      return llvm::none_of(result_.launches, [&](const LaunchResult& launch) {
        return launch.prediction.launched_at == error.location &&
               launch.prediction.architecture == compilation.target().name;
      });
    });
  }

  AnalysedKernels analyse_kernels(Compilation& compilation, const Compilation::Batch& batch) const {
    AnalysedKernels analysed;
    for (const std::size_t index : batch.kernels()) {
      try {
        analysed.errors[index].impossible_launches = analyse_kernel(compilation, index, analysed);
      } catch (const InputError& error) {
        analysed.errors[index].why_skipped = error.what();
      }
    }
    return analysed;
  }

  /// Returns the launches that cannot run.
  std::vector<Failure> analyse_kernel(Compilation& compilation, std::size_t index, AnalysedKernels& analysed) const {
    const std::vector<PlannedLaunch> plans = plans_for(compilation.optimised(index));
    const auto can_run = [&](const PlannedLaunch& plan) {
      return !launch_error(compilation.unit().kernels()[index], plan, compilation.target());
    };
    const auto first = llvm::find_if(plans, can_run);
    const ConfirmedKernel* real = first != plans.end() ? confirmed(compilation, index, *first) : nullptr;
    const auto analyse_one = [&](const PlannedLaunch& plan) {
      LaunchResult launch = analyse(compilation, index, plan);
      analysed.plans.emplace_back(index, plan);
      return launch;
    };
    return analyse_launches(real != nullptr ? real->view() : compilation.attributed(index), plans, options_,
                            analyse_one, analysed.result);
  }

  /// Compiles only the kernels of the chosen launches. Each that can still run gets what `start` gives for it, and the
  /// profiles of its arrays.
  void for_each_chosen(const ChosenLaunches& chosen, const EditedTexts& texts,
                       llvm::function_ref<LaunchResult(const Launched&)> start, ProfilePurpose purpose) {
    for (const Architecture& target : setting_.targets) {
      ParseInput input = input_for(target, texts);
      if (!restrict_to(chosen, input)) continue;
      for (const auto& [key, launch] : find_chosen(compile(input), chosen, options_.overrides)) {
        LaunchResult& result = result_.launches.emplace_back(start(launch));
        // It goes by its old key, even if the edit has changed its template arguments.
        std::tie(result.prediction.symbol, std::ignore, result.number) = key;
        profile_launch(launch, chosen.at(key).arrays, options_, purpose, [](std::size_t) { return true; }, result);
        llvm::append_range(result.orders, record_orders(launch, chosen.at(key).orders, options_));
      }
    }
  }

  const FileJob& job_;
  FileSetting setting_;
  const LintOptions& options_;
  const JobContext& context_;
  FileResult result_;
  ParseEnvironment environment_;
  std::deque<Compilation> compilations_;
  std::map<const Compilation*, std::unique_ptr<Confirmation>> confirmations_;
  std::vector<Launched> launched_;  ///< Of an Analyse job.
};

}  // namespace

FileResult do_job(const FileJob& job, const LintOptions& options, const JobContext& context) {
  auto work = std::make_unique<FileWork>(job, options, context);
  FileResult result = work->run();
  // A forked process is about to end, which frees the ASTs and the IR sooner than their destructors would.
  if (options.workers.forks) llvm::BuryPointer(std::move(work));
  return result;
}

}  // namespace lds
