#pragma once

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/frontend/clang/error_collector.h"
#include "analyzer/frontend/clang/precompiled_prelude.h"
#include "analyzer/frontend/clang/preprocessor_record.h"
#include "analyzer/frontend/clang/source_file_system.h"

namespace lds {

/// One run of Clang over a file. The AST lives as long as this object.
class Parser {
 public:
  enum class Bodies : std::uint8_t { needed, all };

  /// Whose predefined macros the user's files see, if the target is NVIDIA's.
  enum class Macros : std::uint8_t { clang, nvcc };

  struct Options {
    Bodies bodies = Bodies::needed;
    Macros macros = Macros::nvcc;
    Precompiling precompiling = Precompiling::at_once;
    StandardIncludes standard_includes;  ///< Those to take from the cache with the prelude.
    bool stops_for_sdk =
        false;  ///< It stops once the file tests a macro that a missing header of the vendor's may define.
  };

  /// `command` ends with the file's path. `texts` are taken as the contents of the files at their paths.
  Parser(const std::vector<std::string>& command, const std::map<std::string, std::string>& texts,
         HeaderFinder find_header, FileDependencies& dependencies, const Cache* cache, const Options& options);
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  const ErrorCollector& errors() const { return *errors_; }
  const PreprocessorRecord& record() const { return record_; }

  bool has_stopped() const { return stops_for_sdk_ && !record_.vendors_macros.empty(); }

  /// The rest may be used only if there is no fatal error, it has not stopped, and the record's standard includes
  /// match.
  clang::ASTContext& ast() const { return compiler_->getASTContext(); }
  const clang::TargetOptions& target_options() const { return compiler_->getTargetOpts(); }

  /// Whether a body that was skipped might have led to a kernel's instance or launch.
  bool may_have_skipped_too_much() const;

  using Filter = llvm::function_ref<bool(const clang::Decl&)>;

  clang::CodeGenerator& create_generator(llvm::LLVMContext& context);

  /// Has that emit the functions and variables that are wanted, and what they need. It comes after the parse, because
  /// Clang's generator cannot bear a broken declaration.
  void generate_code(Filter is_wanted);

  /// A declaration that is complete.
  struct Event {
    enum class Kind : std::uint8_t { top_level, inline_function, static_member };

    Kind kind = Kind::top_level;
    clang::Decl* declaration = nullptr;
  };

 private:
  bool stops_for_sdk_;
  std::vector<Event> events_;
  std::function<bool(const Event&)> listener_;  ///< It says whether to go on.
  std::unique_ptr<ErrorCollector> errors_;
  PreprocessorRecord record_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<clang::FrontendAction> action_;
  llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> generator_diagnostics_;
  std::unique_ptr<clang::CodeGenerator> generator_;
};

}  // namespace lds
