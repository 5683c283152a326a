#include "analyzer/frontend/clang/preprocessor_record.h"

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/project/source_file.h"

namespace lds {
namespace {

class Recorder : public clang::PPCallbacks {
 public:
  Recorder(clang::Preprocessor& preprocessor, PreprocessorRecord& record)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), record_(record) {}

  bool FileNotFound(llvm::StringRef /*name*/) override { return true; }

  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*directive*/, llvm::StringRef name,
                          bool is_angled, clang::CharSourceRange range, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                          const clang::Module* /*module*/, bool /*is_imported*/,
                          clang::SrcMgr::CharacteristicKind kind) override {
    if (!file) {
      record_.missing_headers.push_back({name.str(), range.getBegin(), !is_angled});
      lacks_own_header_ |= !is_angled;
    } else if (kind == clang::SrcMgr::C_User) {
      record_.files.insert(real_path(file->getName().str()));
    }
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/, clang::SourceRange /*range*/,
                    const clang::MacroArgs* /*arguments*/) override {
    if (name.getIdentifierInfo()->isStr("__global__") && !sources_.isInSystemHeader(name.getLocation()))
      record_.kernel_keywords.push_back(sources_.getExpansionLoc(name.getLocation()));
  }

  void Ifndef(clang::SourceLocation /*directive*/, const clang::Token& name,
              const clang::MacroDefinition& macro) override {
    note_test(name, macro);
  }
  void Ifdef(clang::SourceLocation /*directive*/, const clang::Token& name,
             const clang::MacroDefinition& macro) override {
    if (!macro) note_switch(name.getIdentifierInfo()->getName(), name.getLocation());
  }

  void If(clang::SourceLocation directive, clang::SourceRange condition, ConditionValueKind /*value*/) override {
    if (!lacks_own_header_ || !condition.getBegin().isFileID()) return;
    const unsigned line = sources_.getSpellingLineNumber(directive);
    const auto is_past_line = [&](const RawToken& token) {
      return sources_.getSpellingLineNumber(token.location) > line;
    };
    for (const RawToken& token :
         raw_tokens(sources_, preprocessor_.getLangOpts(), condition.getBegin(), is_past_line)) {
      if (llvm::isUpper(token.text.front()) && !preprocessor_.isMacroDefined(token.text))
        note_switch(token.text, directive);
    }
  }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const clang::MacroInfo& macro = *directive->getMacroInfo();
    // One with no value is an include guard.
    if (tested_.contains(name.getIdentifierInfo()) && macro.isObjectLike() && macro.getNumTokens() != 0)
      record_.defaulted_macros.insert(name.getIdentifierInfo()->getName().str());
  }

 private:
  void note_test(const clang::Token& name, const clang::MacroDefinition& macro) {
    if (lacks_own_header_ && !macro && !sources_.isInSystemHeader(name.getLocation()))
      tested_.insert(name.getIdentifierInfo());
  }

  /// The compiler's and the platform's macros are in no header of the user's.
  void note_switch(llvm::StringRef name, clang::SourceLocation where) {
    if (lacks_own_header_ && !name.starts_with('_') && !name.starts_with("WIN") && !sources_.isInSystemHeader(where))
      record_.defaulted_macros.insert(name.str());
  }

  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  PreprocessorRecord& record_;
  bool lacks_own_header_ = false;
  llvm::DenseSet<const clang::IdentifierInfo*> tested_;
};

}  // namespace

void record_preprocessing(clang::Preprocessor& preprocessor, PreprocessorRecord& record) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(preprocessor, record));
  preprocessor.setTokenWatcher([&](const clang::Token& token) {
    if (token.is(clang::tok::lesslessless) && !sources.isInSystemHeader(token.getLocation()))
      record.launch_brackets.push_back(token.getLocation());
  });
}

}  // namespace lds
