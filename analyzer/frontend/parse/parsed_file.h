#pragma once

#include <llvm/IR/LLVMContext.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/frontend/clang/parser.h"
#include "analyzer/frontend/clang/user_text.h"
#include "analyzer/frontend/host/host_program.h"
#include "analyzer/frontend/parse/error_taint.h"
#include "analyzer/frontend/parse/name_index.h"
#include "analyzer/frontend/parse/parse_input.h"
#include "analyzer/frontend/parse/parse_losses.h"
#include "analyzer/project/source_tokens.h"
#include "model/prediction/array_id.h"

namespace lds {

/// Stands for the place of what is appended to a file.
inline constexpr std::string_view kPatchFile = "<lds-lint>";
inline constexpr std::string_view kPatchStart = "\n\n#line 1 \"<lds-lint>\"\n";

/// One parse of a file: its AST, and the IR of the kernels that are wanted and came through whole. Only
/// parse_strategy.cpp makes these.
class ParsedFile {
 public:
  /// The input and the environment must outlive it. `stops_for_sdk` is as in Parser::Options, and if the parser has
  /// stopped, nothing else may be used.
  ParsedFile(const ParseInput& input, ParseRecipe recipe, const ParseEnvironment& environment, bool stops_for_sdk);

  /// Emits the IR. That may end in a fatal error too.
  void generate_code();

  const ParseInput& input() const { return input_; }
  const Parser& parser() const { return *parser_; }
  const ParseRecipe& recipe() const { return recipe_; }
  HeaderSet headers() const { return recipe_.headers; }
  const SourcePatches& patches() const { return recipe_.patches; }
  /// Those that were on no include path, by the name that was asked for.
  const std::map<std::string, FoundHeader>& found_headers() const { return found_headers_; }
  /// The folders in which -I would have found those.
  std::set<std::string> implied_include_folders() const;
  ParseLosses losses() const;

  /// A file of no kernels that is broken with no header missing is no source that we can vouch for. This is its first
  /// error, or null for any other file.
  const CompileError* unexplained_error() const;

  /// Whether a body that was skipped might have led to a kernel's instance or launch.
  bool may_have_skipped_too_much() const { return may_have_skipped_too_much_; }

  /// If there is one, nothing below may be used.
  const Failure* fatal_error() const { return parser_->errors().fatal_error(); }

  clang::ASTContext& ast() const { return parser_->ast(); }
  const HostProgram& program() const { return program_; }
  const ErrorTaint& taint() const { return *taint_; }
  clang::CodeGenerator& generator() const { return *generator_; }

  /// The definition of one of SourcePatches::instances. Null if there is no such instance.
  const clang::FunctionDecl* instance(const std::string& name) const;

  /// The device function that a kernel of SourcePatches::wrappers stands for, or else the kernel itself.
  const clang::FunctionDecl& subject_of(const clang::FunctionDecl* kernel) const;

  /// The definitions of those kernels.
  std::string wrapper_text() const;

  /// The tokens of one of the files that were read, with its comments.
  const std::vector<SourceToken>& tokens_in(clang::FileID file) const;

  /// The user's files with all their branches. They are read when this is first called.
  const UserText& text() const;
  const NameIndex& names() const;

  /// A kernel's name in the IR.
  std::string symbol_of(const clang::FunctionDecl& kernel) const;

  /// Empty unless it is a variable in shared memory.
  ArrayId id_of(const clang::ValueDecl& variable) const;

  bool answers_to(const clang::FunctionDecl& function, const std::string& name) const;
  /// Whether --kernel lets it in. The choice of headers goes by all such kernels.
  bool is_wanted(const clang::FunctionDecl& function) const;
  /// Whether it is to be compiled. An edit's trial needs only the kernels that the edit bears on.
  bool needs_code(const clang::FunctionDecl& kernel) const;
  bool is_instantiated(const clang::FunctionDecl& pattern) const;

 private:
  void run_parser(const ParserInput& source, bool stops_for_sdk);
  std::optional<std::string> find_header(const std::string& name);
  std::string appended_text() const;
  void mark_undefined_functions() const;
  void forget_overwritten_tables() const;
  bool should_emit(const clang::Decl& declaration) const;

  const ParseInput& input_;
  const ParseEnvironment& environment_;
  ParseRecipe recipe_;
  std::optional<Sdk> sdk_;
  std::map<std::string, FoundHeader> found_headers_;
  llvm::LLVMContext context_;
  std::unique_ptr<Parser> parser_;
  bool may_have_skipped_too_much_ = false;
  HostProgram program_;
  std::optional<ErrorTaint> taint_;
  clang::CodeGenerator* generator_ = nullptr;
  mutable std::map<clang::FileID, std::vector<SourceToken>> tokens_;
  mutable std::optional<UserText> text_;
  mutable std::optional<NameIndex> names_;
};

/// Spaces and leading namespaces may be left out of `name`, and so may all template arguments.
bool matches_name(const clang::FunctionDecl& function, const std::string& name);

/// The parameters and the body of a kernel that does nothing but call a device function.
std::string wrapper_for(const clang::FunctionDecl& function);

}  // namespace lds
