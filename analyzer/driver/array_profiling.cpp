#include "analyzer/driver/array_profiling.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/cost/order_recorder.h"
#include "support/text.h"

namespace lds {
namespace {

/// For each array of a kernel that was compiled but has no launch that can run, that kernel's name.
std::map<ArrayDeclaration, std::string> find_unanalysed_users(std::span<const Launched> launched,
                                                              const std::deque<Compilation>& compilations) {
  std::set<std::pair<const Compilation*, std::size_t>> analysed;
  for (const Launched& launch : launched) analysed.emplace(launch.compilation, launch.kernel);
  std::map<ArrayDeclaration, std::string> users;
  for (const Compilation& compilation : compilations) {
    for (const auto& [index, kernel] : llvm::enumerate(compilation.unit().kernels())) {
      if (analysed.contains({&compilation, index})) continue;
      for (const auto& [id, declaration] : compilation.declarations_of(index)) users.emplace(declaration, kernel.name);
    }
  }
  return users;
}

using Scope = AccessOrder::Scope;

/// Whether the array may get an edit other than a rewrite of its own subscripts.
bool needs_order(const ArrayProfile& profile) {
  const TileMap& map = profile.tiles;
  return !map.uses.empty() &&
         (profile.source.refusal || !map.knobs.empty() || (profile.workload.shape.is_flat() && !map.pitches.empty()));
}

/// The first order is what an edit must pass, and the second is what may show it to be safe.
std::vector<AccessOrder> choose_orders(const Launched& launch, const LintOptions& options) {
  const auto is_known = [](const AccessOrder& order) {
    return llvm::all_of(order.arrays, std::mem_fn(&AccessOrder::Array::is_known));
  };
  std::vector<AccessOrder> orders = record_orders(launch, std::array{Scope::launch}, options);
  if (orders.empty()) orders = record_orders(launch, std::array{Scope::any_arguments}, options);
  const auto has_other_block = [&](const Launch& own) {
    return complete(own.block) && complete(own.block) != launch.plan.block;
  };
  if (orders.empty() || !is_known(orders.front())) return orders;
  // Only for a static array is it enough that an edit suits the block which is assumed.
  if (launch.plan.block_is_assumed
          ? orders.front().dynamic_bytes() != 0
          : options.overrides.block && llvm::any_of(launch.view().kernel().launches, has_other_block))
    return orders;
  llvm::copy_if(record_orders(launch, std::array{Scope::any_launch}, options), std::back_inserter(orders), is_known);
  return orders;
}

void add_safety_facts(const Launched& launch, const EvaluationRequest& request, const LintOptions& options,
                      LaunchResult& result) {
  // The proof covers the blocks of the source's own launches, if it knows them all.
  const std::vector<Launch>& own = launch.view().kernel().launches;
  const bool knows_blocks =
      !own.empty() && llvm::all_of(own, [](const Launch& each) { return complete(each.block).has_value(); });
  const bool block_may_differ = launch.plan.block_is_assumed || (options.overrides.block && !knows_blocks);
  std::map<ArrayId, ArrayShape> shapes;
  for (const ArrayProfile& profile : result.arrays) {
    if (!profile.source.refusal) shapes[profile.id] = profile.workload.shape;
  }
  std::map<ArrayId, RowProof> proofs =
      launch.compilation->row_proofs(launch.kernel, launch.plan.block, shapes, request.steps / kAdviceBudgetDivisor);
  for (ArrayProfile& profile : result.arrays) {
    if (!profile.source.refusal || result.order_of_any_launch() != nullptr)
      profile.facts = launch.compilation->unit().arrays().facts_for(launch.view().kernel().symbol, profile.id);
    if (profile.source.refusal) continue;
    profile.rows = proofs[profile.id];
    profile.padding_is_unused |=
        profile.workload.shape.padding > 0 && !block_may_differ && !profile.rows.may_use_padding;
  }
}

void add_registers(const Launched& launch, LaunchResult& result) {
  if (!result.prediction.register_use && launch.compilation->target().occupancy)
    result.prediction.register_use = launch.compilation->register_use(launch.kernel);
}

}  // namespace

std::vector<AccessOrder> record_orders(const Launched& launch, std::span<const Scope> scopes,
                                       const LintOptions& options) {
  std::vector<AccessOrder> orders;
  for (const Scope scope : scopes) {
    const KernelView written = launch.compilation->as_written(launch.kernel, [](std::size_t) { return false; });
    if (std::optional<AccessOrder> order =
            record_order(written, request_for(written, launch.plan, options.evaluation), scope))
      orders.push_back(std::move(*order));
  }
  return orders;
}

void profile_launch(const Launched& launch, const std::set<ArrayId>& arrays, const LintOptions& options,
                    ProfilePurpose purpose, llvm::function_ref<bool(std::size_t)> is_likely, LaunchResult& result) {
  const KernelView view = launch.view();
  const TranslationUnit& unit = launch.compilation->unit();
  const bool chooses = purpose == ProfilePurpose::choose_layout;
  std::vector<SurveyedArray> surveyed;
  for (const ArrayId& id : arrays) {
    std::optional<SurveyedArray> array = unit.arrays().survey(view.kernel().symbol, id);
    if (!array) continue;
    if (chooses) array->tiles = unit.tiles().map_of(view.kernel().symbol, launch.plan.launch.location, id);
    surveyed.push_back(std::move(*array));
  }
  // What the command line says need not be what the program does.
  const bool launch_may_differ =
      launch.plan.block_is_assumed || options.overrides.block || !options.overrides.arguments.empty();
  const EvaluationRequest request = request_for(view, launch.plan, options.evaluation);
  const auto as_written = [&] { return launch.compilation->as_written(launch.kernel, is_likely); };
  result.arrays = profile_arrays(view, as_written, request, launch_may_differ, std::move(surveyed), purpose);
  if (!chooses || !arrays.empty()) add_registers(launch, result);
  if (!chooses) return;
  if (llvm::any_of(result.arrays, needs_order)) {
    as_written();
    result.orders = choose_orders(launch, options);
  }
  add_safety_facts(launch, request, options, result);
}

std::set<ArrayDeclaration> arrays_with_warnings(std::span<const LaunchResult> results) {
  std::set<ArrayDeclaration> wanted;
  for (const LaunchResult& result : results) {
    for (const LaunchFinding& found : result.findings) {
      const auto declared = result.declarations.find(found.finding.array_id);
      if (found.finding.severity == Severity::warning && declared != result.declarations.end())
        wanted.insert(declared->second);
    }
  }
  return wanted;
}

bool reaches_any(const LaunchResult& result, const std::set<ArrayDeclaration>& arrays) {
  return llvm::any_of(result.declarations, [&](const auto& entry) { return arrays.contains(entry.second); });
}

void profile_wanted_arrays(std::span<const Launched> launched, const std::set<ArrayDeclaration>& wanted,
                           const LintOptions& options, std::vector<LaunchResult>& results) {
  const auto is_wanted = [&](const auto& entry) { return wanted.contains(entry.second); };
  for (const Launched& launch : launched) {
    LaunchResult& result = results[launch.result];
    std::set<ArrayId> arrays;
    for (const auto& [id, declaration] : llvm::make_filter_range(result.declarations, is_wanted)) arrays.insert(id);
    const auto has_wanted = [&](std::size_t kernel) {
      return llvm::any_of(launch.compilation->declarations_of(kernel), is_wanted);
    };
    profile_launch(launch, arrays, options, ProfilePurpose::choose_layout, has_wanted, result);
  }
}

void complete_profiles(std::span<const Launched> launched, const std::deque<Compilation>& compilations,
                       const LintOptions& options, std::vector<LaunchResult>& results) {
  const std::map<ArrayDeclaration, std::string> unanalysed_users = find_unanalysed_users(launched, compilations);
  std::set<std::string> reached;
  for (const Launched& launch : launched) {
    LaunchResult& result = results[launch.result];
    for (ArrayProfile& array : result.arrays) {
      if (needs_order(array)) reached.merge(array.tiles.kernels_reached());
      const auto user = unanalysed_users.find(result.declarations.at(array.id));
      if (user != unanalysed_users.end())
        array.source.refuse({Refusal::Kind::unanalysed_user, shortened(user->second)});
    }
  }

  // A kernel with no warning may share a knob or a helper with one that has.
  for (const Launched& launch : launched) {
    LaunchResult& result = results[launch.result];
    if (!reached.contains(result.prediction.symbol) || llvm::any_of(result.arrays, needs_order)) continue;
    result.orders = choose_orders(launch, options);
    add_registers(launch, result);
  }
}

}  // namespace lds
