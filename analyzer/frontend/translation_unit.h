#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/frontend/compile_flags.h"
#include "analyzer/frontend/source_access.h"
#include "analyzer/kernel.h"
#include "model/prediction.h"

namespace llvm {
class DILocation;
class LLVMContext;
class Module;
}  // namespace llvm

namespace clang {
class CodeGenerator;
}

namespace lds {

class Parser;

struct SourceFile {
  std::string path;
  std::string text;
};

/// Something in a file that was passed over, and why.
using Omission = Failure;

/// A parsed file: its kernels, their IR, and the way back from the IR to the source.
class TranslationUnit {
 public:
  /// `only_kernel` is a name such as "reduce" or "reduce<float, 256>". An instance is instantiated if need be.
  TranslationUnit(const SourceFile& file, const Architecture& target, const CompileFlags& flags,
                  const std::optional<std::string>& only_kernel);
  TranslationUnit(const TranslationUnit&) = delete;
  TranslationUnit& operator=(const TranslationUnit&) = delete;
  ~TranslationUnit();

  /// If there is one, there are no kernels and there is no module.
  const std::vector<Failure>& errors() const { return errors_; }
  const std::vector<Omission>& omissions() const { return omissions_; }
  const std::vector<Kernel>& kernels() const { return kernels_; }

  /// The device code, not yet optimised.
  llvm::Module& module() const { return *module_; }

  /// The innermost place in the user's own code that led to `location`, which may be null, within `kernel`.
  SourceAccess access_at(const Kernel& kernel, const llvm::DILocation* location, bool writes,
                         const std::string& array) const;

 private:
  void parse(const SourceFile& file, const Architecture& target, CompileFlags flags,
             const std::optional<std::string>& only_kernel);
  void take_launches_from_host_side(const SourceFile& file, const Architecture& target, CompileFlags flags);
  void list_kernels(const std::optional<std::string>& only_kernel);

  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<Parser> parser_;
  clang::CodeGenerator* generator_ = nullptr;
  llvm::Module* module_ = nullptr;
  std::vector<Failure> errors_;
  std::vector<Omission> omissions_;
  std::vector<Kernel> kernels_;
};

}  // namespace lds
