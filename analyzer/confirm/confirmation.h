#pragma once

#include <future>

#include "analyzer/confirm/confirmed_kernel.h"
#include "analyzer/confirm/user_compiler.h"
#include "analyzer/lowering/amd/register_use.h"

namespace lds {

/// One file, as the user's compiler makes it for one architecture.
class Confirmation {
 public:
  /// Starts the compiler, so that it runs while Clang reads the file.
  Confirmation(std::string compiler, CompilerInput input, Architecture target, Deadline deadline);

  /// Waits for it. If Clang has found that the file needs another input, it compiles that instead. If `only` has some
  /// of Clang's kernels, the others need not be made. Throws InputError.
  void finish(const CompilerInput& input, std::span<const Kernel> only, FileDependencies& dependencies);

  /// The compiler's name, without its folder.
  std::string name() const;

  CompiledCode& code() { return *code_; }

  /// Lowers the compiler's code of some of Clang's kernels, all at once. Throws InputError.
  void lower(std::span<const Kernel> kernels, bool verifies_ir);

  /// One of those kernels. Null if the compiler has made no code that can be told to be its.
  const ConfirmedKernel* confirm(const KernelView& model, const EvaluationRequest& sample);

  /// The compiler's kernels that are none of those.
  const std::vector<Kernel>& other_kernels() const { return others_; }

 private:
  std::unique_ptr<CompilerRun> run(const CompilerInput& input) const;

  std::string compiler_;
  CompilerInput input_;
  Architecture target_;
  Deadline deadline_;
  std::future<std::unique_ptr<CompilerRun>> running_;
  std::unique_ptr<CompiledCode> code_;
  Listing assembly_;
  RegisterUses register_uses_;
  std::vector<Kernel> others_;
  std::map<std::string, std::pair<std::string, CompiledKernel>> lowered_;  ///< By Clang's symbol, with the compiler's.
  std::map<std::string, ConfirmedKernel> confirmed_;
};

}  // namespace lds
