#include "analyzer/frontend/tiles/tensor_layout.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {
namespace {

using Mention = KernelCode::Mention;

const clang::ClassTemplateSpecializationDecl* instance_of(clang::QualType type, llvm::StringRef name) {
  const auto* instance = llvm::dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return instance != nullptr && instance->getName() == name && instance->getTemplateArgs().size() == 3 ? instance
                                                                                                       : nullptr;
}

std::optional<CuteSwizzle> swizzle_in(clang::QualType layout) {
  const auto* composed = instance_of(layout, "ComposedLayout");
  const bool has_type =
      composed != nullptr && composed->getTemplateArgs()[0].getKind() == clang::TemplateArgument::Type;
  const auto* swizzle = has_type ? instance_of(composed->getTemplateArgs()[0].getAsType(), "Swizzle") : nullptr;
  if (swizzle == nullptr || swizzle->getTemplateArgs()[0].getKind() != clang::TemplateArgument::Integral)
    return std::nullopt;
  const auto argument = [&](unsigned index) {
    return static_cast<int>(swizzle->getTemplateArgs()[index].getAsIntegral().getExtValue());
  };
  return CuteSwizzle{argument(0), argument(1), argument(2)};
}

/// Follows a layout back through variables and parameters, to the expression that makes it.
Mention definition_of(const KernelCode& code, Mention layout) {
  constexpr int kMostSteps = 16;
  for (int step = 0; step < kMostSteps; ++step) {
    const clang::VarDecl* variable = variable_named_by(*layout.expression->IgnoreUnlessSpelledInSource());
    const std::vector<Mention> values = variable != nullptr ? code.values_of(*variable) : std::vector<Mention>();
    if (values.size() != 1) break;
    layout = values.front();
  }
  return layout;
}

/// The arguments of the `Swizzle<B, M, S>` that is written last before `end` in its file, among those that have these
/// very numbers.
clang::SourceRange find_written(const CuteSwizzle& swizzle, clang::SourceLocation end, const UserText& text) {
  const std::array<std::string, 7> wanted = {"Swizzle",
                                             "<",
                                             std::to_string(swizzle.bits),
                                             ",",
                                             std::to_string(swizzle.base),
                                             ",",
                                             std::to_string(swizzle.shift)};
  clang::SourceRange found;
  for (TextTokens rest = text.file_at(end); rest.size() > wanted.size() && rest.front().location < end;
       rest = rest.drop_front()) {
    if (rest.front().is_active && std::ranges::equal(rest.take_front(wanted.size()), wanted, {}, &TextToken::text,
                                                     [](const std::string& word) { return llvm::StringRef(word); }))
      found = {rest[2].location, rest[wanted.size() - 1].location};
  }
  return found;
}

/// The number that CuTe's `Int<N>` stands for, if that is an expression's type.
std::optional<std::int64_t> static_value_of(const clang::Expr& expression) {
  const auto* instance =
      llvm::dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(expression.getType()->getAsCXXRecordDecl());
  if (instance == nullptr || instance->getName() != "C" || instance->getTemplateArgs().size() != 1 ||
      instance->getTemplateArgs()[0].getKind() != clang::TemplateArgument::Integral)
    return std::nullopt;
  return instance->getTemplateArgs()[0].getAsIntegral().getExtValue();
}

std::optional<PaddedStride> read_padded_stride(const KernelCode& code, const clang::Stmt& statement) {
  const auto* sum = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&statement);
  if (sum == nullptr || sum->getOperator() != clang::OO_Plus || sum->getNumArgs() != 2) return std::nullopt;
  const clang::ASTContext& ast = code.parsed().ast();
  const TextTokens addend = code.parsed().text().tokens_in(sum->getArg(1)->getSourceRange());
  const auto* number = llvm::find_if(addend, [](const TextToken& token) {
    return token.previous().text == "<" && llvm::all_of(token.text, llvm::isDigit) && token.next().text == ">";
  });
  const std::optional<std::int64_t> elements = static_value_of(*sum);
  const std::optional<std::int64_t> padding = static_value_of(*sum->getArg(1));
  if (number == addend.end() || !elements || !padding) return std::nullopt;
  const std::optional<Phrase> whole = code.phrase_of(*sum);
  const std::optional<Phrase> definition = code.phrase_of(clang::SourceRange(number->location));
  if (!whole || !definition) return std::nullopt;
  return PaddedStride{*whole,
                      *elements,
                      {.name = fmt::format("Int<{}>", *padding),
                       .definition = *definition,
                       .location = location_of(ast.getSourceManager(), number->location),
                       .excerpt = excerpt_of(ast.getSourceManager(), ast.getLangOpts(), number->location),
                       .value = *padding,
                       .is_in_indices = true}};
}

}  // namespace

std::optional<PaddedStride> find_padded_stride(const KernelCode& code, const Mention& call) {
  const clang::Expr* given = llvm::cast<clang::CallExpr>(call.expression)->getArg(1);
  std::vector<PaddedStride> found;
  for_each_statement(definition_of(code, {given, call.function}).expression, [&](const clang::Stmt& statement) {
    if (std::optional<PaddedStride> stride = read_padded_stride(code, statement)) found.push_back(std::move(*stride));
  });
  return found.size() == 1 && !swizzle_in(given->getType()) ? std::optional(found.front()) : std::nullopt;
}

TensorLayout find_tensor_layout(const KernelCode& code, const FunctionUsers& users, const Mention& call) {
  const ParsedFile& parsed = code.parsed();
  const clang::SourceManager& sources = parsed.ast().getSourceManager();
  const clang::Expr* given = llvm::cast<clang::CallExpr>(call.expression)->getArg(1);
  const Mention definition = definition_of(code, {given, call.function});
  const clang::SourceLocation end = sources.getFileLoc(definition.expression->getEndLoc());
  TensorLayout layout{.swizzle = swizzle_in(given->getType()), .reach = users.reach_of(end)};
  const clang::SourceRange range =
      layout.swizzle ? find_written(*layout.swizzle, end, parsed.text()) : definition.expression->getSourceRange();
  if (range.isValid()) layout.definition = code.phrase_of(range);
  layout.needs_namespace = llvm::none_of(parsed.text().file_at(end), [&](const TextToken& token) {
    return token.text == "cute" && token.previous().text == "namespace" && token.location < end;
  });
  // The host may hand the layout to other kernels too, or compute sizes from it.
  if (layout.reach.kernels.empty() || layout.swizzle)
    layout.reach.other_use = location_of(sources, range.isValid() ? range.getBegin() : end);
  layout.reach.kernels.emplace(parsed.symbol_of(code.kernel()), display_name(code.kernel()));
  return layout;
}

}  // namespace lds
