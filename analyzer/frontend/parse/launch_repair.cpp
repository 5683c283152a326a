#include "analyzer/frontend/parse/launch_repair.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/frontend/clang/source_locations.h"

namespace lds {
namespace {

using Tokens = llvm::ArrayRef<RawToken>;

constexpr std::size_t kLongestLaunch = 4000;

/// The index of the `>` that closes the `<` at `open`, if those look like template arguments.
std::optional<std::size_t> end_of_template_arguments(Tokens tokens, std::size_t open) {
  std::ptrdiff_t depth = 0;
  for (std::size_t i = open; i + 1 < tokens.size() && !llvm::is_contained({"(", ")", ";", "?", ">>>"}, tokens[i].text);
       ++i) {
    if (tokens[i].text == "<") ++depth;
    if (tokens[i].text == ">" || tokens[i].text == ">>") depth -= std::ssize(tokens[i].text);
    if (depth <= 0)
      return llvm::is_contained({"(", "{", "::", ","}, tokens[i + 1].text) ? std::optional(i) : std::nullopt;
  }
  return std::nullopt;
}

/// Takes the arguments up to `closer` off the tokens, with the bracket before and that after them.
std::optional<std::vector<Tokens>> take_arguments(Tokens& tokens, llvm::StringRef closer) {
  std::vector<Tokens> arguments;
  int depth = 0;
  for (std::size_t i = 1, start = 1; i < tokens.size(); ++i) {
    const llvm::StringRef text = tokens[i].text;
    if (depth == 0 && (text == "," || text == closer)) {
      if (i > start) arguments.push_back(tokens.slice(start, i - start));
      start = i + 1;
      if (text == ",") continue;
      tokens = tokens.drop_front(start);
      return arguments;
    }
    if (text == "<") i = end_of_template_arguments(tokens, i).value_or(i);
    depth += static_cast<int>(llvm::is_contained({"(", "[", "{"}, text)) -
             static_cast<int>(llvm::is_contained({")", "]", "}"}, text));
  }
  return std::nullopt;
}

class Repairer {
 public:
  Repairer(const clang::ASTContext& ast, const ErrorTaint& taint)
      : ast_(ast), sources_(ast.getSourceManager()), taint_(taint) {}

  void repair(clang::SourceLocation brackets) {
    if (brackets.isMacroID() && sources_.isInSystemHeader(sources_.getSpellingLoc(brackets))) {
      while (sources_.isMacroArgExpansion(brackets)) brackets = sources_.getImmediateSpellingLoc(brackets);
      repair_macro(tokens_from(sources_.getImmediateExpansionRange(brackets).getBegin()));
      return;
    }
    const std::vector<RawToken> all = tokens_from(brackets);
    Tokens tokens = all;
    const auto shape = take_arguments(tokens, ">>>");
    if (!shape || tokens.empty() || tokens.front().text != "(") return;
    if (is_in_device_code(brackets)) {
      drop_child_launch(Tokens(all).drop_back(tokens.size()));
    } else if (const auto arguments = take_arguments(tokens, ")")) {
      repair_arguments(*shape, *arguments);
    }
  }

  std::map<std::string, std::string> texts() const {
    std::map<std::string, std::string> texts;
    for (const auto& [start, edit] : llvm::reverse(edits_)) {
      const auto [file, offset] = sources_.getDecomposedLoc(start);
      const clang::OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
      if (!entry) continue;
      std::string& text = texts.try_emplace(entry->getName().str(), sources_.getBufferData(file)).first->second;
      const std::size_t breaks = llvm::StringRef(text).substr(offset, edit.length).count('\n');
      std::string replacement = edit.text;
      for (std::size_t i = 0; i < breaks; ++i) replacement += " \\\n";  // It may be in a macro's definition.
      text.replace(offset, edit.length, replacement);
    }
    return texts;
  }

 private:
  struct Edit {
    std::size_t length = 0;
    std::string text;
  };

  std::vector<RawToken> tokens_from(clang::SourceLocation start) const {
    std::size_t count = 0;
    return raw_tokens(sources_, ast_.getLangOpts(), sources_.getSpellingLoc(start),
                      [&](const RawToken&) { return ++count > kLongestLaunch; });
  }

  /// hipLaunchKernelGGL(kernel, grid, block, bytes, stream, arguments...)
  void repair_macro(Tokens tokens) {
    constexpr std::size_t kFirstArgument = 5;
    if (tokens.size() < 2 || tokens.front().text != "hipLaunchKernelGGL") return;
    tokens = tokens.drop_front();
    const auto parts = take_arguments(tokens, ")");
    if (!parts || parts->size() < kFirstArgument) return;
    // With HIP_TEMPLATE_KERNEL_LAUNCH it is a function, and commas in the kernel's name do no harm.
    const Tokens name = parts->front();
    if (name.back().text.starts_with('>')) {
      replace(name.take_front(), "(" + name.front().text.str());
      replace(name.take_back(), name.back().text.str() + ")");
    }
    repair_arguments(llvm::ArrayRef(*parts).slice(1, kFirstArgument - 1),
                     llvm::ArrayRef(*parts).drop_front(kFirstArgument));
  }

  void repair_arguments(llvm::ArrayRef<Tokens> shape, llvm::ArrayRef<Tokens> arguments) {
    for (const auto& [index, part] : llvm::enumerate(shape)) {
      if (index >= 2 || is_broken(part)) replace(part, index < 2 ? "__lds_unknown<dim3>()" : "0");
    }
    for (const Tokens argument : arguments) {
      // The parser gives up on the rest after one error, so only what is plain is trusted.
      const bool is_plain = llvm::none_of(
          argument, [](const RawToken& token) { return token.text == "::" || token.text == "(" || token.text == "<"; });
      if (!is_plain || is_broken(argument)) replace(argument, unknown_like(argument));
    }
  }

  bool is_broken(Tokens tokens) const {
    return taint_.error_within({tokens.front().location, tokens.back().location}) != nullptr ||
           llvm::any_of(tokens, [&](const RawToken& token) { return taint_.is_broken_local(token.text); });
  }

  bool is_in_device_code(clang::SourceLocation brackets) const {
    const clang::SourceLocation at = sources_.getExpansionLoc(brackets);
    return llvm::any_of(taint_.broken_functions(), [&](const clang::FunctionDecl* declared) {
      const clang::Stmt* body = declared->getBody();
      return body != nullptr && body->getBeginLoc() <= at && at <= body->getEndLoc() &&
             !declared->hasAttr<clang::CUDAHostAttr>() &&
             (declared->hasAttr<clang::CUDAGlobalAttr>() || declared->hasAttr<clang::CUDADeviceAttr>());
    });
  }

  /// A template's arguments may be deduced from the pointer that `tensor.data_ptr<float>()` gives.
  static std::string unknown_like(Tokens argument) {
    for (std::size_t i = 0; i + 3 < argument.size(); ++i) {
      if (argument[i].text.contains("data") && argument[i + 1].text == "<" && argument[i + 3].text == ">" &&
          argument.front().text != "(" && !argument.front().text.ends_with("_cast"))
        return "__lds_unknown<" + argument[i + 2].text.str() + "*>()";
    }
    return "__lds_any()";
  }

  /// `child<<<grid, block>>>(a)` becomes `__lds_child_launch("child")(a)`.
  void drop_child_launch(Tokens shape) {
    const auto [file, offset] = sources_.getDecomposedLoc(shape.front().location);
    const llvm::StringRef before = sources_.getBufferData(file).take_front(offset).rtrim();
    std::size_t start = before.size();
    for (int depth = 0; start > 0 && (depth > 0 || before[start - 1] == '>' || before[start - 1] == ':' ||
                                      before[start - 1] == '_' || llvm::isAlnum(before[start - 1]));
         --start)
      depth += static_cast<int>(before[start - 1] == '>') - static_cast<int>(before[start - 1] == '<');
    llvm::StringRef name = before.substr(start).split('<').first;
    name = name.substr(name.rfind(':') + 1);
    replace(sources_.getComposedLoc(file, start), shape.back(), "__lds_child_launch(\"" + name.str() + "\")");
  }

  void replace(Tokens tokens, std::string text) { replace(tokens.front().location, tokens.back(), std::move(text)); }

  void replace(clang::SourceLocation start, const RawToken& last, std::string text) {
    edits_.try_emplace(start,
                       Edit{sources_.getFileOffset(last.location) + last.text.size() - sources_.getFileOffset(start),
                            std::move(text)});
  }

  const clang::ASTContext& ast_;
  const clang::SourceManager& sources_;
  const ErrorTaint& taint_;
  std::map<clang::SourceLocation, Edit> edits_;
};

}  // namespace

std::map<std::string, std::string> repair_launches(const clang::ASTContext& ast, const ErrorTaint& taint) {
  Repairer repairer(ast, taint);
  for (const clang::SourceLocation brackets : taint.lost_launches()) repairer.repair(brackets);
  return repairer.texts();
}

}  // namespace lds
