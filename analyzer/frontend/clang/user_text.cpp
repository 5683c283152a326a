#include "analyzer/frontend/clang/user_text.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/FileManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "analyzer/frontend/clang/preprocessor_record.h"
#include "analyzer/frontend/clang/source_locations.h"

namespace lds {
namespace {

std::vector<TextToken> lex(clang::SourceLocation start, llvm::StringRef text, std::size_t length,
                           const clang::LangOptions& language) {
  clang::Lexer lexer(start, language, text.begin(), text.begin(), text.end());
  std::vector<TextToken> tokens(1);
  bool in_directive = false;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    const std::size_t offset = token.getLocation().getRawEncoding() - start.getRawEncoding();
    if (offset >= length) break;
    if (token.isAtStartOfLine()) in_directive = token.is(clang::tok::hash);
    tokens.push_back({.text = text.substr(offset, token.getLength()),
                      .location = token.getLocation(),
                      .in_directive = in_directive,
                      .starts_line = token.isAtStartOfLine()});
  }
  tokens.push_back({.starts_line = true});
  return tokens;
}

/// Marks what one inclusion of a file has not skipped. A skipped range starts at a `#` that was itself read.
void mark_active(llvm::MutableArrayRef<TextToken> tokens, const char* text,
                 llvm::ArrayRef<std::pair<unsigned, unsigned>> skipped) {
  for (TextToken& token : tokens.drop_front().drop_back()) {
    const auto offset = static_cast<unsigned>(token.text.begin() - text);
    while (!skipped.empty() && skipped.front().second <= offset) skipped = skipped.drop_front();
    token.is_active |= skipped.empty() || offset <= skipped.front().first;
  }
}

/// Such as TILE_H, _TILE_CUH_ and TILE_INCLUDED.
bool is_named_as_guard(llvm::StringRef name) {
  if (name.starts_with('_') || name.ends_with('_')) return true;
  return llvm::any_of(llvm::split(name, '_'),
                      [](llvm::StringRef word) {
                        return llvm::is_contained(
                            {"h", "hh", "hpp", "hxx", "cuh", "cu", "hip", "inl", "inc", "included", "guard", "header"},
                            word.lower());
                      }) &&
         !name.starts_with("HAVE_") && !name.starts_with("USE_");
}

/// `#ifndef G`, `#define G` and the rest of the file.
bool is_include_guard(const Branch& branch) {
  const TextTokens condition = branch.condition();
  const bool tests_absence = branch.keyword() == "ifndef" || (!condition.empty() && condition.front().text == "!");
  if (!tests_absence || branch.earlier != nullptr || branch.body.size() < 3 || branch.body[1].text != "define")
    return false;
  const bool names_only_it = llvm::all_of(condition, [&](const TextToken& token) {
    return !token.is_identifier() || token.text == "defined" || token.text == branch.body[2].text;
  });
  const auto has_only_directives = [](const TextToken* token, std::ptrdiff_t step) {
    while (token->in_directive) token += step;
    return token->text.empty();
  };
  // A header of default settings may look the same, but then a build is meant to define its macro.
  const bool is_default = !is_named_as_guard(branch.body[2].text);
  const TextToken& end = *branch.body.end();
  return names_only_it && !is_default && !end.text.empty() && end.next().text == "endif" &&
         has_only_directives(branch.directive.begin(), -1) && has_only_directives(branch.body.end(), 1);
}

bool has_literal_condition(const Branch& branch) {
  const TextTokens condition = branch.condition();
  return branch.keyword() == "else" ||
         (condition.size() == 1 && llvm::is_contained({"0", "1", "true", "false"}, condition.front().text));
}

bool is_switched_off(const Branch& branch) {
  return branch.condition().size() == 1 && branch.condition().front().text == "0";
}

void close(Branch& branch, const TextToken& end) {
  branch.body = {branch.directive.end(), &end};
  branch.is_taken = !branch.body.empty() && branch.body.front().is_active;
  branch.is_fixed = is_switched_off(branch) || is_include_guard(branch) ||
                    (has_literal_condition(branch) && (branch.earlier == nullptr || branch.earlier->is_fixed));
}

}  // namespace

bool TextToken::is_identifier() const {
  return !text.empty() && clang::isAsciiIdentifierStart(text.front(), /*AllowDollar=*/true) && !text.ends_with('"') &&
         !text.ends_with('\'');
}

bool TextToken::is_dead() const {
  if (is_active) return false;
  for (const Branch* around = branch; around != nullptr; around = around->parent) {
    const bool is_reached = around->parent == nullptr || around->parent->is_taken;
    if (is_switched_off(*around) || (is_reached && around->is_fixed && !around->is_taken)) return true;
  }
  return false;
}

bool Branch::contains(const TextToken& token) const {
  const Branch* around = token.branch;
  while (around != nullptr && around != this) around = around->parent;
  return around == this;
}

bool Branch::excludes(const TextToken& token) const {
  for (const Branch* other = token.branch; other != nullptr; other = other->parent) {
    if (&other->first() == &first()) return other != this;
  }
  return parent != nullptr && parent->excludes(token);
}

bool Macro::has_parameter(llvm::StringRef wanted) const {
  return llvm::any_of(parameters, [&](const TextToken& parameter) { return parameter.text == wanted; });
}

UserText::UserText(clang::SourceManager& sources, const clang::LangOptions& language, const PreprocessorRecord& record,
                   std::vector<std::string> folders, llvm::StringRef end_mark)
    : sources_(sources), language_(language), folders_(std::move(folders)) {
  llvm::DenseMap<clang::FileID, std::vector<std::pair<unsigned, unsigned>>> skipped_in;
  for (const clang::SourceRange range : record.skipped) {
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    skipped_in[file].emplace_back(begin, sources.getFileOffset(range.getEnd()));
  }
  std::vector<clang::SourceLocation> included_at;
  for (const clang::FileID file : users_files(sources, record.entered)) {
    const std::optional<llvm::StringRef> text = sources.getBufferDataOrNone(file);
    if (!text) continue;
    const clang::SrcMgr::ContentCache& content = sources.getSLocEntry(file).getFile().getContentCache();
    const auto [known, is_new] = numbers_.try_emplace(&content, file, storage_.size());
    if (is_new) {
      storage_.push_back(lex(sources.getLocForStartOfFile(file), *text, text->rfind(end_mark), language));
      included_at.push_back(sources.getIncludeLoc(file));
    }
    mark_active(storage_[known->second.second], text->begin(), skipped_in[file]);
  }
  for (const std::vector<TextToken>& tokens : storage_) files_.push_back(TextTokens(tokens).drop_front().drop_back());
  for (const auto& [number, include] : llvm::enumerate(included_at)) {
    const TextToken* includer = token_at(sources.getExpansionLoc(include));
    read_directives(storage_[number], includer != nullptr ? includer->branch : nullptr);
  }
}

void UserText::read_skipped_header(TextTokens directive) {
  const bool is_quoted = directive[2].text.starts_with('"');
  const llvm::StringRef name =
      llvm::StringRef(directive[2].text.begin(), directive.back().text.end() - directive[2].text.begin()).trim("\"<>");
  std::vector<std::string> folders = folders_;
  if (is_quoted)
    folders.insert(folders.begin(), llvm::sys::path::parent_path(sources_.getFilename(directive[2].location)).str());
  for (const std::string& folder : folders) {
    llvm::SmallString<256> path(folder);
    llvm::sys::path::append(path, name);
    const clang::OptionalFileEntryRef entry = sources_.getFileManager().getOptionalFileRef(path);
    if (!entry) continue;
    if (sources_.hasFileInfo(*entry)) return;
    const clang::FileID file = sources_.createFileID(*entry, directive[2].location, clang::SrcMgr::C_User);
    const std::optional<llvm::StringRef> text = sources_.getBufferDataOrNone(file);
    if (!text) return;
    numbers_.try_emplace(&sources_.getSLocEntry(file).getFile().getContentCache(), file, storage_.size());
    std::vector<TextToken>& tokens =
        storage_.emplace_back(lex(sources_.getLocForStartOfFile(file), *text, text->size(), language_));
    unread_headers_[&directive[1]] = files_.emplace_back(TextTokens(tokens).drop_front().drop_back());
    read_directives(tokens, directive[1].branch);
    return;
  }
}

void UserText::read_directives(std::vector<TextToken>& tokens, const Branch* around) {
  std::vector<Branch*> open;
  std::vector<TextTokens> skipped_includes;
  for (std::size_t at = 1; at + 1 < tokens.size();) {
    const std::size_t length =
        TextTokens(tokens).drop_front(at + 1).take_until(std::mem_fn(&TextToken::starts_line)).size();
    const llvm::MutableArrayRef<TextToken> line(&tokens[at], length + 1);
    at += line.size();
    const llvm::StringRef keyword = line.front().in_directive && line.size() > 1 ? line[1].text : "";
    const Branch* earlier = nullptr;
    if (!open.empty() && (keyword.starts_with("el") || keyword == "endif")) {
      close(*open.back(), line.front());
      earlier = open.back();
      open.pop_back();
    }
    const Branch* parent = open.empty() ? around : open.back();
    for (TextToken& token : line) token.branch = parent;
    if (keyword.starts_with("if") || (keyword.starts_with("el") && earlier != nullptr))
      open.push_back(&branches_.emplace_back(Branch{.directive = line, .parent = parent, .earlier = earlier}));
    if (line.size() < 3) continue;
    note_directive(keyword, line);
    if (keyword == "include" && !line[2].is_active) skipped_includes.push_back(line);
  }
  for (Branch* unterminated : open) close(*unterminated, tokens.back());
  for (const TextTokens directive : skipped_includes) {
    if (!directive[1].is_dead()) read_skipped_header(directive);
  }
}

void UserText::note_directive(llvm::StringRef keyword, llvm::MutableArrayRef<TextToken> line) {
  TextToken& operand = line[2];
  if (keyword == "define") add_macro(line);
  if (keyword == "undef") undefinitions_[operand.text].push_back(&operand);
  if (keyword == "include" && operand.is_identifier())
    operand.branch =
        &branches_.emplace_back(Branch{.directive = line, .parent = operand.branch, .is_taken = operand.is_active});
}

void UserText::add_macro(TextTokens directive) {
  Macro macro{.name = &directive[2], .body = directive.drop_front(3)};
  if (!macro.body.empty() && macro.body.front().text == "(" &&
      macro.body.front().text.begin() == macro.name->text.end()) {
    macro.parameters = macro.body.take_until([](const TextToken& token) { return token.text == ")"; });
    macro.body = macro.body.drop_front(std::min(macro.parameters.size() + 1, macro.body.size()));
  }
  macros_[macro.name->text].push_back(macro);
}

llvm::ArrayRef<Macro> UserText::definitions_of(llvm::StringRef name) const {
  const auto found = macros_.find(name);
  return found != macros_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Macro>();
}

llvm::ArrayRef<const TextToken*> UserText::undefinitions_of(llvm::StringRef name) const {
  const auto found = undefinitions_.find(name);
  return found != undefinitions_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<const TextToken*>();
}

const TextToken* UserText::token_at(clang::SourceLocation location) const {
  if (location.isInvalid() || !location.isFileID()) return nullptr;
  const auto [file, offset] = sources_.getDecomposedLoc(location);
  const auto known = numbers_.find(&sources_.getSLocEntry(file).getFile().getContentCache());
  if (known == numbers_.end()) return nullptr;
  // A file that is included twice has two ranges of locations, and its tokens have those of the first.
  const clang::SourceLocation first = sources_.getComposedLoc(known->second.first, offset);
  const TextTokens tokens = TextTokens(storage_[known->second.second]).drop_front().drop_back();
  const auto* after = llvm::partition_point(tokens, [&](const TextToken& token) { return token.location <= first; });
  const bool is_within = after != tokens.begin() && first < after->previous().location.getLocWithOffset(
                                                                static_cast<int>(after->previous().text.size()));
  return is_within ? &after->previous() : nullptr;
}

TextTokens UserText::file_at(clang::SourceLocation location) const {
  const clang::FileID file = sources_.getFileID(sources_.getExpansionLoc(location));
  const auto known = numbers_.find(&sources_.getSLocEntry(file).getFile().getContentCache());
  return known != numbers_.end() ? files_[known->second.second] : TextTokens();
}

TextTokens UserText::tokens_in(clang::SourceRange range) const {
  if (range.isInvalid()) return {};
  const clang::SourceRange whole = sources_.getExpansionRange(range).getAsRange();
  const TextToken* first = token_at(whole.getBegin());
  const TextToken* last = token_at(whole.getEnd());
  const bool is_in_one_file =
      first != nullptr && last != nullptr && sources_.isWrittenInSameFile(first->location, last->location);
  return is_in_one_file && first <= last ? TextTokens(first, &last->next()) : TextTokens();
}

bool UserText::may_expand_to(TextTokens tokens, llvm::function_ref<bool(const TextToken&)> test) const {
  llvm::StringSet<> expanded;
  std::vector<const Macro*> waiting;
  const auto passes = [&](const TextToken& token) {
    if (token.is_dead()) return false;
    if (macros_.contains(token.text) && expanded.insert(token.text).second)
      llvm::append_range(waiting, llvm::make_pointer_range(definitions_of(token.text)));
    return test(token);
  };
  if (llvm::any_of(tokens, [&](const TextToken& token) { return !token.in_directive && passes(token); })) return true;
  while (!waiting.empty()) {
    const Macro& macro = *waiting.back();
    waiting.pop_back();
    if (llvm::any_of(macro.body,
                     [&](const TextToken& token) { return !macro.has_parameter(token.text) && passes(token); }))
      return true;
  }
  return false;
}

TextTokens invocation_at(const TextToken& name) {
  const TextToken* end = &name.next();
  for (int depth = 0; !end->text.empty() && (depth > 0 || (end == &name.next() && end->text == "("));
       end = &end->next())
    depth += static_cast<int>(end->text == "(") - static_cast<int>(end->text == ")");
  return {&name, end};
}

}  // namespace lds
