#include "analyzer/cost/row_proof.h"

#include <llvm/ADT/STLExtras.h>
#include "analyzer/lowering/row_checks.h"

namespace lds {
namespace {

/// The checks that are not shown to hold.
std::vector<RowCheck> failing(const RowChecks& checks, const EvaluationRequest& request) {
  const AccessProfile accesses = evaluate(checks.kernel(), request);
  std::set<ArrayId> stored_to;
  for (const Workload& work : accesses.alternatives) {
    for (const Execution& execution : work.executions)
      stored_to.insert(checks.kernel().instructions[execution.instruction].array());
  }
  const bool has_seen_all = checks.are_all_inlined() && accesses.ending == Ending::complete &&
                            !accesses.assumed_checks && accesses.assumed_tables.empty();
  std::vector<RowCheck> found;
  for (const auto& [marker, check] : checks.by_marker()) {
    if (!has_seen_all || stored_to.contains(marker)) found.push_back(check);
  }
  return found;
}

}  // namespace

/// It first tries without the kernel's conditions. That is quicker, and such a proof also holds in a build whose macros
/// make those conditions come out otherwise.
std::map<ArrayId, RowProof> prove_rows(const llvm::Module& source, const KernelView& view, const Dim3& block,
                                       const std::map<ArrayId, ArrayShape>& arrays, std::int64_t steps) {
  const EvaluationRequest request{.goal = CountShared(),
                                  .parameters = view.kernel().parameters,
                                  .launch = {.block = partial(block)},
                                  .block = block,
                                  .wave_size = view.target().wave_size,
                                  .steps = steps,
                                  .assumes = false};
  std::map<ArrayId, ArrayShape> open = arrays;
  std::erase_if(open, [](const auto& array) { return array.second.is_flat(); });
  std::map<ArrayId, RowProof> proofs;
  for (const Guards guards : {Guards::ignored, Guards::used}) {
    if (open.empty()) break;
    for (const ArrayId& array : llvm::make_first_range(open)) proofs[array] = {.uses_guards = guards == Guards::used};
    const RowChecks checks(source, view.kernel().symbol, view.target(), request.block, open, guards);
    for (const RowCheck& check : failing(checks, request)) {
      RowProof& proof = proofs[check.array];
      proof.may_use_padding = true;
      if (!check.is_of_padding && (!proof.overrun || check.location < *proof.overrun)) proof.overrun = check.location;
    }
    std::erase_if(open, [&](const auto& array) { return !proofs[array.first].overrun; });
  }
  return proofs;
}

}  // namespace lds
