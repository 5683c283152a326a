#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <optional>
#include <string>

#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation.h"
#include "analyzer/lowering/lowering.h"

namespace lds::test {

/// The kernel `k` of a file in tests/data/ir, lowered in this process and with no Clang.
class IrKernel : private SourceMap {
 public:
  /// At level 0, the evaluator gets the IR almost as it is written.
  explicit IrKernel(const std::string& name, const std::string& architecture = "sm_90", unsigned level = 0);

  const LoweredKernel& lowered() const { return lowered_->kernels().front(); }
  KernelView view() const { return {*this, kernel_, lowered(), target_, {}}; }

  /// For a launch of one axis. The arguments are unknown until the caller sets them.
  EvaluationRequest request(std::int64_t threads, std::optional<std::int64_t> blocks = 1) const;

 private:
  /// The debug information is all that there is of the source.
  SourceAccess access_at(const Kernel& kernel, const AccessSite& site) const override;

  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  Architecture target_;
  Kernel kernel_;
  std::optional<LoweredModule> lowered_;
};

}  // namespace lds::test
