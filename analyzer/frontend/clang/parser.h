#pragma once

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>

#include <memory>
#include <string>
#include <vector>

#include "analyzer/frontend/clang/error_collector.h"
#include "analyzer/frontend/clang/preamble.h"
#include "analyzer/frontend/clang/precompiled_prelude.h"
#include "analyzer/frontend/clang/preprocessor_record.h"
#include "analyzer/frontend/clang/standard_includes.h"

namespace lds {

/// One run of Clang over a file. The AST lives as long as this object.
class Parser {
 public:
  enum class Bodies : std::uint8_t { needed, all };

  struct Options {
    Bodies bodies = Bodies::needed;
    Precompiling precompiling = Precompiling::at_once;
    StandardIncludes standard_includes;  ///< Those to take from the cache with the prelude.
    bool stops_for_sdk =
        false;  ///< It stops once the file tests a macro that a missing header of the vendor's may define.
  };

  Parser(const ParserInput& input, FileDependencies& dependencies, const Cache* cache, const Options& options);
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  const ErrorCollector& errors() const { return *errors_; }
  const PreprocessorRecord& record() const { return record_; }

  const StandardIncludeWatch& standard_includes() const { return standard_includes_; }

  /// Whether the headers that the file opens with have come precompiled. Its standard includes are not watched then.
  bool has_preamble() const { return has_preamble_; }

  bool has_stopped() const { return stops_for_sdk_ && !record_.vendors_macros.empty(); }

  /// The rest may be used only if there is no fatal error, it has not stopped, and its standard includes match.
  clang::ASTContext& ast() const { return compiler_->getASTContext(); }
  const clang::TargetOptions& target_options() const { return compiler_->getTargetOpts(); }

  /// Whether a body that was skipped might have led to a kernel's instance or launch.
  bool may_have_skipped_too_much() const;

  using Filter = llvm::function_ref<bool(const clang::Decl&)>;

  clang::CodeGenerator& create_generator(llvm::LLVMContext& context);

  /// Has the generator emit the functions and variables that are wanted, and what they need. It comes after the parse,
  /// because Clang's generator cannot bear a broken declaration.
  void generate_code(Filter is_wanted);

 private:
  /// Where precompiled headers come from, and where they go.
  struct Store {
    const std::vector<std::string>& command;
    llvm::vfs::OverlayFileSystem& files;
    const Cache& cache;
    FileDependencies& dependencies;
  };

  /// Takes the preamble if it can, and otherwise the prelude. Returns the standard headers that come with that.
  StandardIncludes load_precompiled(Preamble& preamble, const Options& options, const Store& store);

  /// Returns false if the command is wrong.
  bool create_invocation(const std::vector<std::string>& command, const Options& options);

  /// `restored` are the top-level declarations of the preamble.
  void limit_traversal(std::vector<clang::Decl*> restored) const;

  bool stops_for_sdk_;
  bool has_preamble_ = false;
  std::vector<ParseEvent> events_;
  ParseListener listener_;
  std::unique_ptr<ErrorCollector> errors_;
  PreprocessorRecord record_;
  StandardIncludeWatch standard_includes_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<clang::FrontendAction> action_;
  llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> generator_diagnostics_;
  std::unique_ptr<clang::CodeGenerator> generator_;
};

}  // namespace lds
