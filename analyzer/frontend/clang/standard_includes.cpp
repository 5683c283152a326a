#include "analyzer/frontend/clang/standard_includes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StableHashing.h>

#include "analyzer/frontend/clang/clang_command.h"
#include "analyzer/frontend/clang/stand_in_headers.h"

namespace lds {
namespace {

constexpr auto kHeadersOfC =
    std::to_array<llvm::StringLiteral>({"assert.h", "ctype.h", "errno.h", "inttypes.h", "stdio.h", "stdlib.h",
                                        "string.h", "sys/time.h", "time.h", "unistd.h"});

/// How the names of the CUDA toolkit's common headers start. Its folder may hold other libraries too, as on Debian.
constexpr auto kToolkitHeaders =
    std::to_array<llvm::StringLiteral>({"cooperative_groups", "cublas", "cuda.h", "cuda/", "cuda_", "curand",
                                        "device_functions.h", "device_launch_parameters.h", "driver_types.h",
                                        "math_constants.h", "mma.h", "vector_functions.h", "vector_types.h"});

/// The pragmas with one of these words mean nothing to a header after them, as `#pragma pack` does.
constexpr auto kLocalPragmas = std::to_array<llvm::StringLiteral>({"once", "unroll", "diag", "warning", "nv_"});

/// Whether a later system header declares a global name which a function in `scope` has.
bool has_overloaded_function(const clang::DeclContext& scope, const clang::ASTContext& ast) {
  const clang::SourceManager& sources = ast.getSourceManager();
  return llvm::any_of(scope.noload_decls(), [&](const clang::Decl* own) {
    if (own->getLocation().isInvalid() || sources.isInSystemHeader(own->getLocation())) return false;
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(own))
      return has_overloaded_function(*llvm::cast<clang::DeclContext>(own), ast);
    const clang::FunctionDecl* function = own->getAsFunction();
    if (function == nullptr || function->getIdentifier() == nullptr || llvm::isa<clang::CXXMethodDecl>(function))
      return false;
    return llvm::any_of(ast.getTranslationUnitDecl()->lookup(function->getDeclName()), [&](const clang::Decl* other) {
      const clang::SourceLocation place = other->getLocation();
      return !other->getCanonicalDecl()->isFromASTFile() && sources.isInSystemHeader(place) &&
             sources.isBeforeInTranslationUnit(own->getLocation(), place);
    });
  });
}

}  // namespace

class StandardIncludeWatch::Callbacks : public clang::PPCallbacks {
 public:
  explicit Callbacks(StandardIncludeWatch& watch) : preprocessor_(*watch.preprocessor_), watch_(watch) {}

  void FileChanged(clang::SourceLocation /*location*/, FileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                   clang::FileID previous) override {
    has_left_prelude_ |= reason == ExitFile && previous == preprocessor_.getPredefinesFileID();
    watch_.is_in_users_file_ = has_left_prelude_ && kind == clang::SrcMgr::C_User;
    if (reason == ExitFile && watch_.is_in_users_file_) close_header();
  }

  void FileSkipped(const clang::FileEntryRef& /*file*/, const clang::Token& /*name*/,
                   clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (watch_.is_in_users_file_) close_header();
  }

  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*directive*/, llvm::StringRef name,
                          bool /*is_angled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef folder, llvm::StringRef /*relative_path*/, const clang::Module* /*module*/,
                          bool /*is_imported*/, clang::SrcMgr::CharacteristicKind kind) override {
    if (watch_.has_ended_ || !watch_.is_in_users_file_ || !file || kind == clang::SrcMgr::C_User) return;
    if (!comes_with_compiler(name, folder)) {
      watch_.stop_moving_headers();
      return;
    }
    if (!llvm::is_contained(kHeavyStandardHeaders, std::string_view(name)) ||
        watch_.found_.headers.contains(name.str()))
      return;
    watch_.before_open_header_ = watch_.found_;
    watch_.found_.headers.emplace(name);
    // An error so far may be for want of this header, so their number is part of the digest.
    errors_before_header_ = error_count();
    watch_.found_.digest = llvm::stable_hash_combine(watch_.digest_, errors_before_header_);
    if (watch_.open_braces_ != 0) watch_.stop_moving_headers();
  }

  /// This tells which branch each conditional has taken.
  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation /*endif*/) override {
    if (!watch_.is_in_users_file_) return;
    watch_.add_word(clang::Lexer::getSourceText(clang::CharSourceRange::getCharRange(range),
                                                preprocessor_.getSourceManager(), preprocessor_.getLangOpts()));
  }

  void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind /*introducer*/) override {
    if (!watch_.is_in_users_file_ || watch_.has_ended_) return;
    const auto [file, offset] = preprocessor_.getSourceManager().getDecomposedSpellingLoc(location);
    const llvm::StringRef line = preprocessor_.getSourceManager().getBufferData(file).substr(offset).take_until(
        [](char c) { return c == '\n' || c == '\r' || c == '/'; });
    if (llvm::none_of(kLocalPragmas, [&](llvm::StringRef word) { return line.contains(word); }))
      watch_.stop_moving_headers();
  }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*macro*/) override {
    note_use(name);
    if (!watch_.is_in_users_file_) return;
    users_macros_.insert(name.getIdentifierInfo());
    watch_.add_word(name.getIdentifierInfo()->getName());
  }

  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& /*macro*/,
                      const clang::MacroDirective* /*undefinition*/) override {
    // The user may undefine a macro of the library's, or the library one of the user's.
    if (watch_.is_in_users_file_ != users_macros_.contains(name.getIdentifierInfo())) watch_.stop_moving_headers();
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/, clang::SourceRange /*range*/,
                    const clang::MacroArgs* /*arguments*/) override {
    note_use(name);
  }
  void Defined(const clang::Token& name, const clang::MacroDefinition& /*macro*/,
               clang::SourceRange /*range*/) override {
    note_use(name);
  }
  void Ifdef(clang::SourceLocation /*directive*/, const clang::Token& name,
             const clang::MacroDefinition& /*macro*/) override {
    note_use(name);
  }
  void Ifndef(clang::SourceLocation /*directive*/, const clang::Token& name,
              const clang::MacroDefinition& /*macro*/) override {
    note_use(name);
  }

 private:
  /// Such a header does not depend on which of the standard ones come before it. Another library's may.
  bool comes_with_compiler(llvm::StringRef name, llvm::StringRef folder) const {
    const auto is_beside = [&](llvm::StringRef other) {
      return preprocessor_.getFileManager().getOptionalFileRef((folder + "/" + other).str()).has_value();
    };
    const bool has_toolkits_name =
        llvm::any_of(kToolkitHeaders, [&](llvm::StringRef start) { return name.starts_with(start); });
    return llvm::is_contained(kHeadersOfC, name) || folder.starts_with(kStandInFolder) ||
           folder.starts_with(resource_folder_) || (folder.contains("/c++/") && is_beside("cstddef")) ||
           (has_toolkits_name && is_beside("cuda_runtime.h"));
  }

  /// A macro of the user's may configure the library.
  void note_use(const clang::Token& name) {
    if (!watch_.is_in_users_file_ && users_macros_.contains(name.getIdentifierInfo())) watch_.stop_moving_headers();
  }

  unsigned error_count() const { return preprocessor_.getDiagnostics().getNumErrors(); }

  /// An error within the header may be a clash with a name of the user's.
  void close_header() {
    if (watch_.before_open_header_ && error_count() != errors_before_header_) watch_.stop_moving_headers();
    watch_.before_open_header_.reset();
    if (!watch_.moved_.headers.empty() && watch_.found_.headers == watch_.moved_.headers) watch_.stop_moving_headers();
  }

  const clang::Preprocessor& preprocessor_;
  StandardIncludeWatch& watch_;
  std::string resource_folder_ = resource_folder();
  bool has_left_prelude_ = false;
  unsigned errors_before_header_ = 0;
  llvm::DenseSet<const clang::IdentifierInfo*> users_macros_;
};

void StandardIncludeWatch::start(clang::Preprocessor& preprocessor, StandardIncludes moved) {
  preprocessor_ = &preprocessor;
  moved_ = std::move(moved);
  preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*this));
}

void StandardIncludeWatch::add(const clang::Token& token) {
  if (has_ended_ || !is_in_users_file_ || token.isAnnotation()) return;
  llvm::SmallString<64> buffer;
  add_word(preprocessor_->getSpelling(token, buffer));
  if (token.is(clang::tok::l_brace)) ++open_braces_;
  if (token.is(clang::tok::r_brace)) --open_braces_;
  // After `using namespace std`, a header may bring a better match for a call, with no token changed.
  if (follows_using_namespace_ && token.is(clang::tok::identifier) && token.getIdentifierInfo()->isStr("std"))
    stop_moving_headers();
  follows_using_namespace_ = token.is(clang::tok::kw_namespace)
                                 ? follows_using_
                                 : follows_using_namespace_ && token.is(clang::tok::coloncolon);
  follows_using_ = token.is(clang::tok::kw_using);
}

StandardIncludes StandardIncludeWatch::movable(const clang::ASTContext& ast) const {
  return found_.headers.empty() || has_overloaded_function(*ast.getTranslationUnitDecl(), ast) ? StandardIncludes()
                                                                                               : found_;
}

void StandardIncludeWatch::add_word(std::string_view word) {
  digest_ = llvm::stable_hash_combine(digest_, llvm::xxh3_64bits(llvm::StringRef(word)));
}

void StandardIncludeWatch::stop_moving_headers() {
  if (before_open_header_) found_ = *std::exchange(before_open_header_, std::nullopt);
  has_ended_ = true;
}

}  // namespace lds
