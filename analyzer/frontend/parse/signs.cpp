#include "analyzer/frontend/parse/signs.h"

#include "analyzer/frontend/clang/declarations.h"
#include "analyzer/frontend/host/address_flow.h"
#include "analyzer/frontend/parse/shared_aliases.h"

namespace lds {

Signs::Signs(const ParsedFile& parsed) : parsed_(parsed), text_(parsed.text()) {
  const HostProgram& program = parsed.program();
  llvm::SetVector<const clang::ValueDecl*> shared;
  for (const clang::FunctionDecl* pattern : program.kernel_templates) add_kernel(*pattern, shared);
  for (const clang::FunctionDecl* kernel : program.kernels) add_kernel(*kernel, shared);
  add_aliases(code_, shared);
  for (const clang::ValueDecl* variable : shared) add_variable(*variable);
  for (const clang::FunctionDecl* launcher : program.launchers) {
    // One that nothing is seen to call has been run with unknown arguments, which covers any call.
    const bool is_covered =
        !launcher->isTemplateInstantiation() && (!program.called.contains(launcher) || launcher->param_empty());
    if (!is_covered && launcher->getIdentifier() != nullptr)
      functions_.try_emplace(launcher->getName(), Sign::other_use);
  }
  for (const clang::FunctionDecl* function :
       llvm::concat<const clang::FunctionDecl* const>(code_.functions(), program.launchers))
    add_closures(*function);
}

void Signs::add_kernel(const clang::FunctionDecl& kernel, llvm::SetVector<const clang::ValueDecl*>& shared) {
  if (kernel.getIdentifier() == nullptr || !parsed_.is_wanted(kernel)) return;
  functions_[kernel.getName()] = Sign::launch;
  kernels_.push_back(text_.tokens_in(kernel.getSourceRange()));
  if (kernel.isTemplated()) return;
  for (const clang::VarDecl* array : code_.add(kernel)) {
    shared.insert(array);
    sharing_kernels_.insert(kernel.getName());
    const clang::FunctionDecl* owner = function_of(*array);
    if (owner != nullptr && owner->getIdentifier() != nullptr)
      functions_.try_emplace(owner->getName(), Sign::other_use);
  }
}

void Signs::add_variable(const clang::ValueDecl& variable) {
  if (variable.getIdentifier() == nullptr || !written_.insert(variable.getLocation()).second) return;
  const auto add_in = [&](const clang::FunctionDecl* function) {
    const TextTokens scope =
        function->hasBody() ? text_.tokens_in(function->getDefinition()->getSourceRange()) : TextTokens();
    if (!scope.empty()) variables_.emplace(variable.getName(), scope);
  };
  if (const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(variable.getDeclContext())) {
    llvm::for_each(record->methods(), add_in);
  } else if (const clang::FunctionDecl* owner = function_of(variable)) {
    add_in(owner);
  } else {
    variables_.emplace(variable.getName(), TextTokens());
  }
}

/// The variables that hold a lambda which uses shared memory or launches.
void Signs::add_closures(const clang::FunctionDecl& function) {
  if (text_.tokens_in(function.getLocation()).empty()) return;
  const auto add = [&](const clang::Decl* declaration) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    const clang::CXXRecordDecl* closure =
        variable != nullptr ? variable->getType().getNonReferenceType()->getAsCXXRecordDecl() : nullptr;
    if (closure == nullptr) return;
    const bool is_lambda = closure->isLambda();
    const auto has_sign = [&](const TextToken& token) {
      return token.is_active && !token.in_directive && of(token) != Sign::none;
    };
    if (is_lambda ? llvm::any_of(text_.tokens_in(closure->getLambdaCallOperator()->getSourceRange()), has_sign)
                  : is_std_function(variable->getType().getNonReferenceType()) && is_on_host(&function))
      add_variable(*variable);
  };
  llvm::for_each(function.parameters(), add);
  llvm::for_each(function.decls(), add);
}

Sign Signs::of(const TextToken& token, const TextToken& use) const {
  if (llvm::is_contained({"__global__", "__shared__", "HIP_DYNAMIC_SHARED"}, token.text)) return Sign::declaration;
  if (token.text == "<<<") return Sign::launch;
  if (!token.is_identifier()) return Sign::none;
  for (const auto& [name, scope] : llvm::make_range(variables_.equal_range(token.text))) {
    if ((!token.is_member() || token.previous().previous().text == "this") && (scope.empty() || is_among(use, scope)))
      return Sign::other_use;
  }
  const Sign sign = functions_.lookup(token.text);
  if (sign != Sign::launch) return llvm::is_contained({"(", "<"}, token.next().text) ? sign : Sign::none;
  // A variable may have the name of a kernel, as `k` often does. A kernel is launched, instantiated or passed on.
  const bool is_passed =
      llvm::is_contained({"(", ",", "&", "=", ")", "{", "return", "?", ":"}, token.previous().text) &&
      llvm::is_contained({")", ",", ";", "}", ":"}, token.next().text);
  const bool has_arguments = token.next().text == "<" && token.next().text.begin() == token.text.end();
  return token.next().text == "<<<" || (!is_in_kernel(use) && !token.is_member() && (is_passed || has_arguments))
             ? sign
             : Sign::none;
}

Sign Signs::behind(TextTokens tokens, const TextToken& use) const {
  Sign strongest = Sign::none;
  text_.may_expand_to(tokens, [&](const TextToken& token) {
    strongest = std::max(strongest, of(token, use));
    return false;
  });
  return strongest;
}

}  // namespace lds
