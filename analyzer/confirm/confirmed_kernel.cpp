#include "analyzer/confirm/confirmed_kernel.h"

#include <llvm/ADT/STLExtras.h>

#include <fmt/format.h>
#include "analyzer/confirm/assembly_comparison.h"
#include "analyzer/confirm/model_comparison.h"
#include "analyzer/confirm/source_matching.h"

namespace lds {

ConfirmedKernel::ConfirmedKernel(const KernelView& model, CompiledKernel compiled, std::int64_t first_address,
                                 const std::vector<ListedInstruction>* assembly, std::string compiler,
                                 const EvaluationRequest& sample)
    : model_(model),
      compiled_(std::move(compiled)),
      compiler_(std::move(compiler)),
      view_(*this, model.kernel(), compiled_.code, model.target(), model.thresholds()) {
  take_sources_from_model(model, sample, first_address, compiled_.code);
  if (assembly != nullptr) assembly_differences_ = compare_with_assembly(view_, *assembly, compiler_);
}

/// An instruction that has a twin in the model bears one of Clang's places, whose outermost function is the kernel.
SourceAccess ConfirmedKernel::access_at(const Kernel& kernel, const AccessSite& site) const {
  const bool is_clangs = site.frames.empty() || site.frames.back().function == kernel.symbol;
  return (is_clangs ? model_.source_map() : *compiled_.lines).access_at(kernel, site);
}

LaunchResult ConfirmedKernel::analyse(const KernelView* as_written, const PlannedLaunch& plan,
                                      const EvaluationOptions& options) const {
  LaunchResult result = analyse_launch(view_, as_written, plan, options);
  KernelPrediction& prediction = result.prediction;
  LaunchResult modelled = analyse_launch(model_, as_written, plan, options);
  const ModelComparison comparison = compare_with_model(prediction, modelled.prediction, compiler_);
  const bool differs = comparison.differs || !assembly_differences_.empty();
  if (!comparison.unconfirmed.empty() && !differs) {
    for (const SharedAccess* access : comparison.unconfirmed) modelled.findings.push_back({unconfirmed_note(*access)});
    modelled.prediction.register_use = prediction.register_use;
    return modelled;
  }
  for (const SharedAccess* access : comparison.unconfirmed) keep_warnings_at(access->location, modelled, result);
  prediction.instruction_source = differs ? InstructionSource::contradicted : InstructionSource::confirmed;
  llvm::append_range(result.findings, assembly_differences_.empty() ? comparison.notes : assembly_differences_);
  if (!assembly_differences_.empty()) {
    prediction.assumptions.push_back(Assumption::of(Assumption::Kind::back_end_agrees, compiler_));
    prediction.totals.certainty = std::max(prediction.totals.certainty, Certainty::assumed);
    for (SharedAccess& access : prediction.accesses) access.certainty = std::max(access.certainty, Certainty::assumed);
  }
  return result;
}

Finding ConfirmedKernel::unconfirmed_note(const SharedAccess& access) const {
  return {.code = FindingCode::compiler_differs,
          .severity = Severity::note,
          .location = access.location,
          .message = fmt::format("the code of {} does not tell what this costs, so the kernel's counts are the model's",
                                 compiler_),
          .details = {"in that code, " + access.reason_text()}};
}

/// A warning must not vanish only because the compiler's code says less than the source does.
void ConfirmedKernel::keep_warnings_at(const Location& place, const LaunchResult& modelled,
                                       LaunchResult& result) const {
  for (LaunchFinding found : modelled.findings) {
    Finding& finding = found.finding;
    if (finding.severity != Severity::warning || finding.location.line != place.line ||
        finding.location.file != place.file)
      continue;
    finding.details.push_back(fmt::format("this is the model's count, as the code of {} does not tell", compiler_));
    result.findings.push_back(std::move(found));
  }
}

}  // namespace lds
