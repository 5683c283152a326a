#include "analyzer/frontend/clang/preprocessor_record.h"

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "analyzer/frontend/clang/compiler_macros.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/clang/standard_includes.h"
#include "analyzer/project/source_file.h"

namespace lds {
namespace {

/// A vendor's headers and their macros all start with one of these, whatever their case.
bool is_vendors(llvm::StringRef name) {
  constexpr std::array<llvm::StringLiteral, 9> kPrefixes = {
      "cu", "nv", "thrust", "cccl", "libcu", "cooperative_groups", "hip", "roc", "amd"};
  return llvm::any_of(kPrefixes,
                      [&](llvm::StringRef prefix) { return name.ltrim('_').starts_with_insensitive(prefix); });
}

bool has_head_of_kernel(const clang::Token& literal) {
  const llvm::StringRef text(literal.getLiteralData(), literal.getLiteralData() != nullptr ? literal.getLength() : 0);
  static const llvm::Regex kHead("__global__[^;]*void|void[^;]*__global__");
  return text.contains("__global__") && kHead.match(text);
}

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
      if (!sources_.isInSystemHeader(range.getBegin()))
        (is_angled && is_vendors(name) ? record_.lacks_vendors_header : record_.lacks_header) = true;
    } else if (kind == clang::SrcMgr::C_User) {
      record_.files.insert(real_path(file->getName().str()));
    }
  }

  void FileChanged(clang::SourceLocation location, FileChangeReason reason, clang::SrcMgr::CharacteristicKind /*kind*/,
                   clang::FileID /*previous*/) override {
    const clang::FileID file = sources_.getFileID(location);
    if (reason == EnterFile && file != sources_.getMainFileID())
      record_.entered.push_back(sources_.getLocForStartOfFile(file));
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/, clang::SourceRange /*range*/,
                    const clang::MacroArgs* /*arguments*/) override {
    const bool is_kernel = name.getIdentifierInfo()->isStr("__global__");
    if ((is_kernel || name.getIdentifierInfo()->isStr("__shared__")) && !sources_.isInSystemHeader(name.getLocation()))
      (is_kernel ? record_.kernel_keywords : record_.shared_keywords)
          .push_back(sources_.getExpansionLoc(name.getLocation()));
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation /*endif*/) override {
    if (!sources_.isInSystemHeader(range.getBegin())) record_.skipped.push_back(range);
  }

  void If(clang::SourceLocation directive, clang::SourceRange /*condition*/, ConditionValueKind /*value*/) override {
    note_condition(directive);
  }
  void Elif(clang::SourceLocation directive, clang::SourceRange /*condition*/, ConditionValueKind value,
            clang::SourceLocation /*start*/) override {
    if (value != CVK_NotEvaluated) note_condition(directive);
  }
  void Ifdef(clang::SourceLocation directive, const clang::Token& /*name*/,
             const clang::MacroDefinition& /*macro*/) override {
    note_condition(directive);
  }
  void Ifndef(clang::SourceLocation directive, const clang::Token& /*name*/,
              const clang::MacroDefinition& /*macro*/) override {
    note_condition(directive);
  }

 private:
  void note_condition(clang::SourceLocation keyword) {
    if (sources_.isInSystemHeader(keyword)) return;
    const std::vector<RawToken> condition = rest_of_line(keyword);
    if (is_guard(condition)) return;
    for (const RawToken& token : llvm::drop_begin(condition)) {
      if (token.text.starts_with("__has_")) break;
      record_.tests_compiler |= tells_compilers_apart(token.text);
      const bool is_name = llvm::isAlpha(token.text.front()) &&
                           !llvm::is_contained({"defined", "true", "false", "and", "or", "not"}, token.text);
      // The compiler's and the platform's macros are in no header, and they start with an underscore or with WIN.
      if (!is_name || token.text.starts_with("WIN") || preprocessor_.isMacroDefined(token.text)) continue;
      const bool may_be_vendors = record_.lacks_vendors_header && is_vendors(token.text);
      if (record_.lacks_header || may_be_vendors) record_.defaulted_macros.insert(token.text.str());
      if (may_be_vendors) record_.vendors_macros.insert(token.text.str());
    }
  }

  std::vector<RawToken> rest_of_line(clang::SourceLocation start) const {
    return raw_tokens(sources_, preprocessor_.getLangOpts(), start,
                      [&](const RawToken& token) { return token.starts_line && token.location != start; });
  }

  /// `#ifndef G` and then `#define G` with no value, or a function-like macro of that name. Neither is a setting.
  bool is_guard(llvm::ArrayRef<RawToken> condition) const {
    if (condition.size() < 2 || (condition.front().text != "ifndef" && condition[1].text != "!")) return false;
    std::size_t count = 0;
    const std::vector<RawToken> next = raw_tokens(sources_, preprocessor_.getLangOpts(), condition.back().location,
                                                  [&](const RawToken&) { return ++count > 5; });
    return next.size() == 5 && next[2].text == "define" &&
           llvm::any_of(condition, [&](const RawToken& token) { return token.text == next[3].text; }) &&
           (next[4].starts_line || next[4].text.begin() == next[3].text.end());
  }

  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  PreprocessorRecord& record_;
};

}  // namespace

std::vector<std::pair<const clang::IdentifierInfo*, clang::SourceLocation>> PreprocessorRecord::uses_of(
    llvm::ArrayRef<const clang::IdentifierInfo*> wanted) const {
  llvm::StringMap<const clang::IdentifierInfo*> by_text;
  for (const clang::IdentifierInfo* name : wanted) by_text[name->getName()] = name;
  const auto by_number = llvm::map_to_vector(names, [&](const Name& name) { return by_text.lookup(name.text); });
  std::vector<std::pair<const clang::IdentifierInfo*, clang::SourceLocation>> uses;
  for (const auto& [number, location] : identifiers) {
    if (by_number[number] != nullptr) uses.emplace_back(by_number[number], location);
  }
  return uses;
}

bool PreprocessorRecord::may_be_in_prelude(const clang::IdentifierInfo& name) const {
  const auto first = std::ranges::find(names, std::string_view(name.getName()), &Name::text);
  return first != names.end() ? first->is_precompiled : name.isFromAST();
}

void record_preprocessing(clang::Preprocessor& preprocessor, PreprocessorRecord& record, StandardIncludeWatch* watch) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(preprocessor, record));
  preprocessor.setTokenWatcher([&, watch, numbers = llvm::DenseMap<const clang::IdentifierInfo*, std::uint32_t>()](
                                   const clang::Token& token) mutable {
    if (watch != nullptr) watch->add(token);
    if (token.is(clang::tok::identifier)) {
      const clang::IdentifierInfo* name = token.getIdentifierInfo();
      const auto [number, is_new] = numbers.try_emplace(name, record.names.size());
      if (is_new) record.names.push_back({name->getName().str(), name->isFromAST()});
      record.identifiers.push_back({number->second, token.getLocation()});
    }
    if (token.is(clang::tok::lesslessless) && !sources.isInSystemHeader(token.getLocation()))
      record.launch_brackets.push_back(token.getLocation());
    if (token.is(clang::tok::string_literal) && has_head_of_kernel(token) &&
        !sources.isInSystemHeader(token.getLocation()))
      record.kernel_strings.push_back(token.getLocation());
  });
}

}  // namespace lds
