#include "analyzer/frontend/tiles/dynamic_memory.h"

#include <clang/AST/ExprCXX.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/host/launch_apis.h"
#include "analyzer/frontend/parse/parsed_file.h"
#include "analyzer/frontend/tiles/pitch_finder.h"

namespace lds {
namespace {

using Mention = KernelCode::Mention;

/// The tokens from one on, up to the end of its statement.
TextTokens rest_of_statement(TextTokens rest) {
  return rest.take_until([](const TextToken& token) { return token.text == ";"; });
}

bool has_word(TextTokens tokens, llvm::StringRef part) {
  return llvm::any_of(tokens, [&](const TextToken& token) { return token.text.contains(part); });
}

/// The bytes that a call of cudaFuncSetAttribute allows the kernel. Null if the name is used in another way.
const clang::Expr* limit_set_at(const KernelCode& code, const Mention& name) {
  const clang::CallExpr* call = code.call_with(name);
  return call != nullptr && call->getNumArgs() == 3 && shared_bytes_given_by(*call) == nullptr &&
                 has_word(code.parsed().text().tokens_in(call->getArg(1)->getSourceRange()), "MaxDynamicShared")
             ? call->getArg(2)
             : nullptr;
}

/// Whether the kernel is named where a launch might hide: in another build, in a template with no instance, or as a
/// pointer that is kept.
bool may_have_unseen_launch(const KernelCode& code, const FunctionUsers& users) {
  if (llvm::any_of(code.mentions_of(code.kernel()),
                   [&](const Mention& name) { return code.call_with(name) == nullptr; }))
    return true;
  return llvm::any_of(code.parsed().names().uses_of(code.kernel().getName()), [&](const TextToken* token) {
    return !token->in_directive && !is_declared_at(code.parsed(), *token) &&
           users.kernels_named_at(token->location).kernels.empty();
  });
}

/// Whether a call only launches a kernel with a size, asks about it, or prints it.
bool may_take_size(const clang::CallExpr& call) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  return callee != nullptr && (launch_api_of(call) != nullptr || only_describes_kernel(call) ||
                               callee == callee->getASTContext().getcudaConfigureCallDecl() ||
                               llvm::is_contained({"printf", "fprintf"}, callee->getNameAsString()));
}

/// The definition of a local variable that is a launch's size, if it is used for nothing but launches and their limits.
std::optional<Mention> size_variable_of(const KernelCode& code, const clang::Expr& bytes) {
  const clang::VarDecl* variable = variable_named_by(bytes);
  if (variable == nullptr || !variable->isLocalVarDecl() || code.values_of(*variable).size() != 1) return std::nullopt;
  const auto is_passed_elsewhere = [&](const Mention& use) {
    const clang::CallExpr* call = code.call_with(use);
    const auto* comparison = llvm::dyn_cast_if_present<clang::BinaryOperator>(code.user_of(use));
    return (comparison == nullptr || !comparison->isComparisonOp()) && (call == nullptr || !may_take_size(*call));
  };
  return llvm::none_of(code.mentions_of(*variable), is_passed_elsewhere)
             ? std::optional(code.values_of(*variable).front())
             : std::nullopt;
}

}  // namespace

std::vector<SizeText> find_launch_sizes(const KernelCode& code, Constants& constants, const FunctionUsers& users) {
  if (may_have_unseen_launch(code, users)) return {};
  std::vector<SizeText> sizes;
  std::set<const clang::VarDecl*> variables;
  for (const Mention& launch : code.calls_of(code.kernel())) {
    const clang::Expr* bytes = shared_bytes_given_by(*launch.expression);
    if (bytes == nullptr) return {};
    const std::optional<Mention> definition = size_variable_of(code, *bytes);
    std::optional<SizeText> size = read_size(code, constants, definition.value_or(Mention{bytes, launch.function}), 1);
    if (!size) return {};
    size->is_variable = definition.has_value();
    sizes.push_back(std::move(*size));
    if (definition) variables.insert(variable_named_by(*bytes));
  }
  for (const Mention& name : code.mentions_of(code.kernel())) {
    const clang::Expr* limit = limit_set_at(code, name);
    if (limit != nullptr && !variables.contains(variable_named_by(*limit))) return {};
  }
  return sizes;
}

std::optional<Location> find_other_dynamic_array(const KernelCode& code, const FunctionUsers& users,
                                                 const clang::ValueDecl& array) {
  const ParsedFile& parsed = code.parsed();
  const clang::SourceManager& sources = parsed.ast().getSourceManager();
  const clang::SourceLocation own = sources.getFileLoc(array.getLocation());
  for (const TextTokens file : parsed.text().files()) {
    for (TextTokens rest = file; !rest.empty(); rest = rest.drop_front()) {
      const TextToken& token = rest.front();
      if (token.is_dead() || (token.text != "extern" && token.text != "HIP_DYNAMIC_SHARED")) continue;
      const TextTokens declaration =
          rest_of_statement(rest).take_until([](const TextToken& each) { return each.text == "{"; });
      const bool is_shared =
          token.text != "extern" || token.previous().text == "__shared__" || has_word(declaration, "__shared__");
      const Reach reach = is_shared ? users.reach_of(token.location) : Reach();
      const bool is_of_others =
          !reach.kernels.empty() && !reach.other_use && !reach.kernels.contains(parsed.symbol_of(code.kernel()));
      if (is_shared && !is_of_others &&
          !llvm::is_contained(llvm::map_range(declaration, std::mem_fn(&TextToken::location)), own))
        return location_of(sources, token.location);
    }
  }
  return std::nullopt;
}

}  // namespace lds
