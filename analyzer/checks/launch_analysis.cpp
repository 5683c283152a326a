#include "analyzer/checks/launch_analysis.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/checks/alternative_blocks.h"
#include "analyzer/checks/deleted_access.h"
#include "analyzer/checks/shared_checks.h"
#include "analyzer/checks/uncoalesced_global.h"
#include "analyzer/cost/global_analysis.h"
#include "analyzer/cost/lane_traces.h"
#include "analyzer/cost/shared_analysis.h"

namespace lds {
namespace {

std::optional<std::int64_t> dynamic_bytes_of(const LoweredKernel& kernel, const Launch& launch) {
  const bool has_dynamic =
      llvm::any_of(kernel.shared_objects, [](const SharedObject& object) { return object.bytes == 0; });
  return launch.shared_bytes || has_dynamic ? launch.shared_bytes : 0;
}

}  // namespace

EvaluationRequest request_for(const KernelView& view, const PlannedLaunch& plan, const EvaluationOptions& options) {
  return {.parameters = view.kernel().parameters,
          .launch = plan.launch,
          .block = plan.block,
          .wave_size = view.target().wave_size,
          .steps = options.steps,
          .plain_walk = options.plain_walk};
}

LaunchResult analyse_launch(const KernelView& view, const KernelView* as_written, const PlannedLaunch& plan,
                            const EvaluationOptions& options) {
  const Kernel& kernel = view.kernel();
  const EvaluationRequest request = request_for(view, plan, options);
  SharedAnalysis shared = analyse_shared(view, request);
  if (options.traces_lanes) add_lane_traces(view, request, shared);
  LaunchResult result{{.name = kernel.name,
                       .architecture = view.target().name,
                       .location = kernel.location,
                       .launched_at = plan.launch.location,
                       .grid = complete(plan.launch.grid),
                       .block = plan.block,
                       .block_origin = plan.block_origin,
                       .block_is_assumed = plan.block_is_assumed,
                       .assumptions = shared.assumptions,
                       .instruction_source = view.lowered().instruction_source,
                       .totals = shared.totals,
                       .symbol = kernel.symbol,
                       .loops = shared.loops,
                       .outside_loops = shared.outside_loops,
                       .static_shared_bytes = static_cast<std::int64_t>(view.lowered().static_shared_bytes),
                       .dynamic_shared_bytes = dynamic_bytes_of(view.lowered(), plan.launch),
                       .register_use = view.lowered().register_use},
                      check_shared_accesses(view, shared, options.steps)};

  KernelPrediction& prediction = result.prediction;
  for (const auto& [index, value] : plan.launch.values) {
    if (kernel.parameters[index].is_integer()) prediction.arguments[kernel.parameters[index].name] = value;
  }
  llvm::append_range(prediction.assumptions, kernel.assumptions);
  weigh_other_blocks(view, request, plan.other_blocks, result.findings);
  const Certainty at_best =
      plan.block_is_assumed || !prediction.assumptions.empty() ? Certainty::assumed : Certainty::exact;
  prediction.totals.certainty = std::max(prediction.totals.certainty, at_best);
  for (const AnalysedAccess& row : shared.accesses) prediction.accesses.push_back(row.access);
  if (as_written != nullptr) add_deleted_accesses(view, *as_written, request, result);
  for (SharedAccess& access : prediction.accesses) access.certainty = std::max(access.certainty, at_best);
  return result;
}

void add_global_accesses(const KernelView& view, const EvaluationRequest& request, LaunchResult& result) {
  KernelPrediction& prediction = result.prediction;
  const GlobalAnalysis global = analyse_global(view, request, prediction);
  prediction.totals.global_load_sectors = global.load_sectors;
  prediction.totals.global_store_sectors = global.store_sectors;
  prediction.floors = global.floors;
  for (const GlobalRow& row : global.rows) {
    prediction.global_accesses.push_back(row.access);
    if (std::optional<LaunchFinding> found = check_uncoalesced_global(view, row)) result.findings.push_back(*found);
  }
}

}  // namespace lds
