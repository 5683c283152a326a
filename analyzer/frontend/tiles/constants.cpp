#include "analyzer/frontend/tiles/constants.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analyzer/frontend/arrays/array_text.h"
#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {
namespace {

constexpr unsigned kDeepestDefinitions = 64;

/// The names of the macros whose expansions start with a token, or end with it, from the innermost on.
std::vector<clang::SourceLocation> macros_at(clang::SourceLocation token, bool is_last, const clang::ASTContext& ast) {
  const clang::SourceManager& sources = ast.getSourceManager();
  std::vector<clang::SourceLocation> names;
  while (true) {
    while (token.isMacroID() && sources.isMacroArgExpansion(token)) token = sources.getImmediateSpellingLoc(token);
    if (!token.isMacroID()) return names;
    const auto length =
        static_cast<int>(clang::Lexer::MeasureTokenLength(sources.getSpellingLoc(token), sources, ast.getLangOpts()));
    if (!(is_last ? sources.isAtEndOfImmediateMacroExpansion(token.getLocWithOffset(length), &token)
                  : sources.isAtStartOfImmediateMacroExpansion(token, &token)))
      return names;
    names.push_back(token);
  }
}

/// The only definition of a macro that this build has, or null.
const Macro* definition_of(clang::SourceLocation name, const ParsedFile& parsed) {
  const TextToken* token = parsed.text().token_at(parsed.ast().getSourceManager().getSpellingLoc(name));
  if (token == nullptr) return nullptr;
  const Macro* found = nullptr;
  for (const Macro& macro : parsed.text().definitions_of(token->text)) {
    if (!macro.name->is_active) continue;
    if (found != nullptr || macro.body.empty()) return nullptr;
    found = &macro;
  }
  return found;
}

/// The operators that a pitch or a size is made with.
std::optional<std::int64_t> apply(clang::BinaryOperatorKind operation, std::int64_t a, std::int64_t b) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 31;
  if (std::max(a, b) >= kLargest || std::min(a, b) <= -kLargest) return std::nullopt;
  switch (operation) {
    case clang::BO_Add: return a + b;
    case clang::BO_Sub: return a - b;
    case clang::BO_Mul: return a * b;
    case clang::BO_Div: return b != 0 ? std::optional(a / b) : std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace

llvm::ArrayRef<clang::TemplateArgumentLoc> written_arguments_of(const clang::Expr& name) {
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&name)) return member->template_arguments();
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&name);
  return reference != nullptr ? reference->template_arguments() : llvm::ArrayRef<clang::TemplateArgumentLoc>();
}

const clang::Expr& as_spelt(const clang::Expr& expression) {
  const clang::Expr* inner = &expression;
  while (llvm::isa<clang::ImplicitCastExpr, clang::FullExpr, clang::MaterializeTemporaryExpr>(inner))
    inner = llvm::cast<clang::Expr>(*inner->child_begin());
  return *inner;
}

/// A class's argument is written in a type, which is not looked for. It is taken to be the kernel's of the same name.
std::optional<Constants::TemplateArgument> Constants::argument_behind(
    const clang::SubstNonTypeTemplateParmExpr& parameter) const {
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(parameter.getAssociatedDecl());
  if (function == nullptr) function = &code_.kernel();
  if (function->getPrimaryTemplate() == nullptr || function->getDefinition() == nullptr) return std::nullopt;
  const auto* declared = function->getTemplateInstantiationPattern()->getDescribedFunctionTemplate();
  if (declared == nullptr) return std::nullopt;
  const auto parameters = declared->getTemplateParameters()->asArray();
  const auto* own = llvm::find_if(parameters, [&](const clang::NamedDecl* each) {
    return each->getDeclName() == parameter.getParameter()->getDeclName();
  });
  const std::vector<Mention> names = code_.mentions_of(*function->getDefinition());
  if (own == parameters.end() || names.empty() || (*own)->isParameterPack()) return std::nullopt;

  const auto written = written_arguments_of(*names.front().expression)
                           .drop_front(std::min<std::size_t>(own - parameters.begin(),
                                                             written_arguments_of(*names.front().expression).size()));
  const auto* number = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(*own);
  if (number == nullptr || (written.empty() && !number->hasDefaultArgument())) return std::nullopt;
  const clang::TemplateArgumentLoc& argument = written.empty() ? number->getDefaultArgument() : written.front();
  if (argument.getArgument().getKind() != clang::TemplateArgument::Expression) return std::nullopt;
  const clang::Expr* value = argument.getSourceExpression();
  const clang::ASTContext& ast = code_.parsed().ast();
  if (value->isInstantiationDependent() || !value->getType()->isIntegralOrEnumerationType() ||
      !parameter.getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  const auto given = value->getIntegerConstantExpr(ast);
  const auto used = parameter.getIntegerConstantExpr(ast);
  if (!given || !used || !llvm::APSInt::isSameValue(*given, *used)) return std::nullopt;
  return TemplateArgument{{value, names.front().function}, written.empty() ? nullptr : names.front().expression};
}

std::optional<Constants::Mention> Constants::behind(const clang::Expr& name) const {
  if (const auto* parameter = llvm::dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&name)) {
    const std::optional<TemplateArgument> argument = argument_behind(*parameter);
    return argument ? std::optional(argument->value) : std::nullopt;
  }
  const clang::VarDecl* variable =
      llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(name) ? variable_named_by(name) : nullptr;
  if (variable == nullptr || !variable->getType()->isIntegralOrEnumerationType()) return std::nullopt;
  if (!variable->getType().isConstQualified() && !variable->hasLocalStorage()) return std::nullopt;
  const std::vector<Mention> values = code_.values_of(*variable);
  return values.size() == 1 ? std::optional(values.front()) : std::nullopt;
}

/// All but its value.
std::optional<Constant> Constants::describe_name(const clang::Expr& name) const {
  const std::optional<Mention> definition = behind(name);
  if (!definition || llvm::isa<clang::SubstNonTypeTemplateParmExpr>(as_spelt(*definition->expression)))
    return std::nullopt;
  Constant constant{.definition = definition->expression->getSourceRange(),
                    .precedence = precedence_of(*definition->expression, code_.parsed().text())};
  if (const auto* parameter = llvm::dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&name)) {
    constant.kind = Constant::Kind::template_argument;
    constant.name = parameter->getParameter()->getNameAsString();
    constant.instance = argument_behind(*parameter).value().instance;
    constant.declaration = parameter->getAssociatedDecl();
    return constant;
  }
  const clang::VarDecl* variable = variable_named_by(name);
  const bool is_kernels = llvm::isa<clang::ParmVarDecl>(variable) && variable->getDeclContext() == &code_.kernel();
  constant.kind = is_kernels ? Constant::Kind::kernel_argument : Constant::Kind::variable;
  constant.name = variable->getNameAsString();
  constant.declaration = variable;
  return constant;
}

std::vector<const Constant*> Constants::named_by(const clang::Expr& expression) {
  const ParsedFile& parsed = code_.parsed();
  const clang::Expr& name = as_spelt(expression);
  std::vector<Constant> found;
  if (name.getBeginLoc().isMacroID()) {
    const std::vector<clang::SourceLocation> ending = macros_at(name.getEndLoc(), /*is_last=*/true, parsed.ast());
    const std::vector<clang::SourceLocation> starting = macros_at(name.getBeginLoc(), /*is_last=*/false, parsed.ast());
    for (const clang::SourceLocation use : llvm::reverse(starting)) {
      const Macro* macro = llvm::is_contained(ending, use) ? definition_of(use, parsed) : nullptr;
      if (macro == nullptr) continue;
      found.push_back({Constant::Kind::macro,
                       macro->name->text.str(),
                       {macro->body.front().location, macro->body.back().location},
                       precedence_of(name, parsed.text())});
    }
  }
  if (std::optional<Constant> constant = describe_name(name)) found.push_back(std::move(*constant));

  std::vector<const Constant*> constants;
  for (Constant& constant : found) {
    if (!constants_.contains(constant.definition.getBegin())) {
      const std::optional<std::int64_t> value = value_of(name);
      if (!value) break;
      constant.value = *value;
    }
    constants.push_back(&constants_.try_emplace(constant.definition.getBegin(), constant).first->second);
  }
  return constants;
}

std::optional<std::int64_t> Constants::value_of(const clang::Expr& expression, const Constant* changed,
                                                std::int64_t step) {
  if (depth_ == kDeepestDefinitions || expression.isInstantiationDependent() ||
      !expression.getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (changed != nullptr && llvm::is_contained(named_by(expression), changed)) return changed->value + step;
  if (const std::optional<std::int64_t> value = compute(as_spelt(expression), changed, step)) return value;
  clang::Expr::EvalResult result;
  return expression.EvaluateAsInt(result, code_.parsed().ast()) ? result.Val.getInt().tryExtValue() : std::nullopt;
}

/// None where it is left to Clang.
std::optional<std::int64_t> Constants::compute(const clang::Expr& expression, const Constant* changed,
                                               std::int64_t step) {
  const auto value = [&](const clang::Expr* operand) { return value_of(*operand, changed, step); };
  if (const std::optional<Mention> definition = behind(expression)) return value(definition->expression);
  if (const auto* brackets = llvm::dyn_cast<clang::ParenExpr>(&expression)) return value(brackets->getSubExpr());
  if (const auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(&expression)) return value(cast->getSubExpr());
  if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&expression)) {
    const std::optional<std::int64_t> condition = value(choice->getCond());
    return condition ? value(*condition != 0 ? choice->getTrueExpr() : choice->getFalseExpr()) : std::nullopt;
  }
  const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression);
  const std::optional<std::int64_t> left = binary != nullptr ? value(binary->getLHS()) : std::nullopt;
  const std::optional<std::int64_t> right = left ? value(binary->getRHS()) : std::nullopt;
  return right ? apply(binary->getOpcode(), *left, *right) : std::nullopt;
}

}  // namespace lds
