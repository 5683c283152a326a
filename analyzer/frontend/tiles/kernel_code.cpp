#include "analyzer/frontend/tiles/kernel_code.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>

#include "analyzer/frontend/arrays/array_text.h"
#include "analyzer/frontend/host/launch_apis.h"
#include "analyzer/frontend/parse/libraries.h"
#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {
namespace {

using Mention = KernelCode::Mention;

const clang::Stmt* user_around(const ReachableCode& code, const Mention& name) {
  const clang::Stmt* parent = code.parent_of(name);
  while (llvm::isa_and_present<clang::CastExpr, clang::ParenExpr, clang::UnaryOperator>(parent))
    parent = code.parent_of(*parent, *name.function);
  return parent;
}

/// The call that a function's name is the callee or an argument of. Null if it is used in another way.
const clang::Expr* call_around(const ReachableCode& code, Mention name) {
  if (llvm::isa<clang::CXXConstructExpr>(name.expression)) return name.expression;
  return llvm::dyn_cast_if_present<clang::CallExpr>(user_around(code, name));
}

bool is_launch(const clang::Expr* call) {
  const auto* plain = llvm::dyn_cast_if_present<clang::CallExpr>(call);
  return plain != nullptr && (llvm::isa<clang::CUDAKernelCallExpr>(plain) || launch_api_of(*plain) != nullptr);
}

}  // namespace

bool is_declared_at(const ParsedFile& parsed, const TextToken& token) {
  return llvm::any_of(parsed.names().declarations_of(token.text), [&](const clang::NamedDecl* declaration) {
    return parsed.ast().getSourceManager().getFileLoc(declaration->getLocation()) == token.location;
  });
}

FunctionUsers::FunctionUsers(const ParsedFile& parsed, ReachableCode& code) : parsed_(parsed), code_(code) {
  const clang::SourceManager& sources = parsed.ast().getSourceManager();
  for (const clang::FunctionDecl* kernel : parsed.program().kernels) {
    for (const clang::FunctionDecl* function : code.reached_from(*kernel)) {
      if (sources.isInSystemHeader(function->getLocation())) continue;
      Users& users = users_[{sources.getExpansionLoc(function->getBeginLoc()),
                             sources.getExpansionRange(function->getEndLoc()).getEnd()}];
      users.function = function;
      users.kernels.push_back(kernel);
    }
  }
}

const FunctionUsers::Users* FunctionUsers::users_at(clang::SourceLocation place) const {
  const Users* innermost = nullptr;
  for (const auto& [range, users] : users_) {
    if (range.first <= place && place <= range.second) innermost = &users;
  }
  return innermost;
}

/// A call from the host, from another build or from a template with no instance, be it direct or through other
/// functions. It goes by the spelling, since such code may not be in the AST.
std::optional<Location> FunctionUsers::other_caller_of(const Users& users, std::set<const Users*>& seen) const {
  const clang::SourceManager& sources = parsed_.ast().getSourceManager();
  const clang::FunctionDecl& function = *users.function;
  if (function.hasAttr<clang::CUDAGlobalAttr>() || !seen.insert(&users).second) return std::nullopt;
  const clang::NamedDecl* named = &function;
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
      method != nullptr && function.getIdentifier() == nullptr) {
    // An operator or a constructor is called without its name, so its class stands for it.
    named = method->getParent();
    const auto* outer = llvm::dyn_cast<clang::FunctionDecl>(named->getDeclContext());
    const Users* around = outer != nullptr ? users_at(sources.getFileLoc(outer->getLocation())) : nullptr;
    if (around != nullptr) return other_caller_of(*around, seen);
  }
  if (named->getIdentifier() == nullptr) return location_of(sources, function.getLocation());
  for (const TextToken* token : parsed_.names().uses_of(named->getName())) {
    if (is_declared_at(parsed_, *token)) continue;
    const Users* caller = token->is_active ? users_at(token->location) : nullptr;
    if (caller == nullptr) return location_of(sources, token->location);
    if (std::optional<Location> place = other_caller_of(*caller, seen)) return place;
  }
  return std::nullopt;
}

Reach FunctionUsers::reach_of(clang::SourceLocation place) const {
  const Users* users = users_at(place);
  if (users == nullptr) return {};
  if (!users->reach) {
    std::set<const Users*> seen;
    Reach reach{.other_use = other_caller_of(*users, seen)};
    for (const clang::FunctionDecl* kernel : users->kernels)
      reach.kernels.emplace(parsed_.symbol_of(*kernel), display_name(*kernel));
    users->reach = std::move(reach);
  }
  return *users->reach;
}

Reach FunctionUsers::kernels_named_at(clang::SourceLocation place) const {
  const clang::SourceManager& sources = parsed_.ast().getSourceManager();
  Reach reach;
  for (const clang::FunctionDecl* kernel : parsed_.program().kernels) {
    if (llvm::any_of(code_.mentions_of(*kernel), [&](const Mention& name) {
          return name.expression->getExprLoc() == place ||
                 sources.getSpellingLoc(name.expression->getExprLoc()) == place;
        }))
      reach.kernels.emplace(parsed_.symbol_of(*kernel), display_name(*kernel));
  }
  return reach;
}

KernelCode::KernelCode(const ParsedFile& parsed, ReachableCode& code, const clang::FunctionDecl& kernel,
                       const std::optional<Location>& launched_at)
    : parsed_(parsed),
      code_(code),
      kernel_(kernel),
      functions_(code.reached_from(kernel)),
      kernel_mentions_(code.mentions_of(kernel)) {
  const Libraries libraries(parsed);
  functions_.remove_if([&](const clang::FunctionDecl* function) {
    return function != &kernel && libraries.has(*function, parsed.subject_of(&kernel));
  });
  const auto own = llvm::find_if(kernel_mentions_, [&](const Mention& name) {
    const clang::Expr* call = call_around(code, name);
    return is_launch(call) && location_of(parsed.ast().getSourceManager(), call->getBeginLoc()) == launched_at;
  });
  if (own != kernel_mentions_.end()) std::iter_swap(kernel_mentions_.begin(), own);
}

const clang::FunctionDecl* KernelCode::own_callee_of(const clang::Stmt& statement) const {
  const clang::FunctionDecl* callee = function_called_by(statement);
  return callee != nullptr && functions_.contains(callee->getDefinition()) && !callee->isTrivial()
             ? callee->getDefinition()
             : nullptr;
}

const clang::Stmt* KernelCode::user_of(const Mention& name) const { return user_around(code_, name); }

const clang::CallExpr* KernelCode::call_with(const Mention& name) const {
  return llvm::dyn_cast_if_present<clang::CallExpr>(user_of(name));
}

std::vector<Mention> KernelCode::mentions_of(const clang::ValueDecl& declaration) const {
  if (declaration.getCanonicalDecl() == kernel_.getCanonicalDecl()) return kernel_mentions_;
  std::vector<Mention> mentions = code_.mentions_of(declaration);
  std::erase_if(mentions, [&](const Mention& mention) {
    return !functions_.contains(mention.function) && !parsed_.program().launchers.contains(mention.function);
  });
  return mentions;
}

std::vector<Mention> KernelCode::calls_of(const clang::FunctionDecl& function) const {
  std::vector<Mention> calls;
  for (const Mention& name : mentions_of(function)) {
    const clang::Expr* call = call_around(code_, name);
    const clang::FunctionDecl* callee = call != nullptr ? function_called_by(*call) : nullptr;
    if (&function == &kernel_ ? is_launch(call) : callee != nullptr && callee->getDefinition() == &function)
      calls.push_back({call, name.function});
  }
  return calls;
}

const clang::Expr* KernelCode::argument_of(const clang::Expr& call, const clang::ParmVarDecl& parameter) const {
  if (parameter.getDeclContext() != &kernel_) return argument_for(call, parameter);
  const auto& launch = llvm::cast<clang::CallExpr>(call);
  const LaunchApi* api = launch_api_of(launch);
  if (api != nullptr && api->arguments == LaunchApi::Arguments::packed) return nullptr;
  const unsigned index = parameter.getFunctionScopeIndex() + (api != nullptr ? api->arguments_at.value_or(0) : 0);
  return index < launch.getNumArgs() ? launch.getArg(index) : nullptr;
}

std::vector<Mention> KernelCode::values_of(const clang::VarDecl& variable) const {
  std::vector<Mention> values;
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(variable.getDeclContext());
  if (const auto* parameter = llvm::dyn_cast<clang::ParmVarDecl>(&variable);
      parameter != nullptr && function != nullptr) {
    for (const Mention& call : calls_of(*function)) {
      if (const clang::Expr* argument = argument_of(*call.expression, *parameter))
        values.push_back({argument, call.function});
      if (function == &kernel_) break;
    }
  } else if (variable.getAnyInitializer() != nullptr) {
    values.push_back({variable.getAnyInitializer(), function});
  }
  if (variable.getType().isConstQualified()) return values;
  for (const Mention& mention : mentions_of(variable)) {
    const clang::Stmt* parent = parent_of(mention);
    const auto* assignment = llvm::dyn_cast_if_present<clang::BinaryOperator>(parent);
    if (assignment != nullptr && assignment->isAssignmentOp() && assignment->getLHS() == mention.expression) {
      values.push_back({assignment->getRHS(), mention.function});
    } else if (const auto* step = llvm::dyn_cast_if_present<clang::UnaryOperator>(parent)) {
      values.push_back({step, mention.function});
    }
  }
  return values;
}

std::vector<Mention> KernelCode::results_of(const clang::FunctionDecl& function) {
  std::vector<Mention> results;
  for_each_statement(function.getBody(), [&](const clang::Stmt& statement) {
    const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(&statement);
    if (exit != nullptr && exit->getRetValue() != nullptr) results.push_back({exit->getRetValue(), &function});
  });
  return results;
}

std::optional<Phrase> phrase_in(const ParsedFile& parsed, clang::SourceRange range) {
  const clang::SourceManager& sources = parsed.ast().getSourceManager();
  const clang::LangOptions& language = parsed.ast().getLangOpts();
  const clang::CharSourceRange written =
      clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(range), sources, language);
  if (written.isInvalid() || parsed.text().token_at(written.getBegin()) == nullptr) return std::nullopt;
  return Phrase{real_path(sources.getFilename(written.getBegin()).str()),
                {physical_location_of(sources, written.getBegin()),
                 clang::Lexer::getSourceText(written, sources, language).str()}};
}

std::optional<Phrase> KernelCode::phrase_of(const clang::Expr& expression) const {
  const clang::Expr* inner = expression.IgnoreImplicit();
  std::optional<Phrase> phrase = phrase_of(inner->getSourceRange());
  if (phrase) phrase->precedence = precedence_of(*inner, parsed_.text());
  // A macro puts brackets of its own around its arguments.
  const auto* brackets = llvm::dyn_cast<clang::ParenExpr>(inner);
  return !phrase && brackets != nullptr ? phrase_of(*brackets->getSubExpr()) : phrase;
}

std::int64_t KernelCode::size_of(clang::QualType type) const {
  if (type.isNull() || type->isDependentType() || type->isIncompleteType()) return 1;
  return std::max<std::int64_t>(parsed_.ast().getTypeSizeInChars(type).getQuantity(), 1);
}

const clang::VarDecl* variable_named_by(const clang::Expr& expression) {
  const clang::Expr* inner = expression.IgnoreParenImpCasts();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(inner))
    return llvm::dyn_cast<clang::VarDecl>(member->getMemberDecl());
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(inner);
  return reference != nullptr ? llvm::dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
}

const clang::Expr* shared_bytes_given_by(const clang::Expr& launch) {
  const auto* call = llvm::dyn_cast<clang::CallExpr>(&launch);
  const LaunchApi* api = call != nullptr ? launch_api_of(*call) : nullptr;
  std::optional<unsigned> index = api != nullptr ? api->bytes_at : std::nullopt;
  if (const auto* brackets = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&launch)) {
    call = llvm::dyn_cast<clang::CallExpr>(static_cast<const clang::Stmt*>(brackets->getConfig()));
    index = 2;
  }
  const bool is_given =
      call != nullptr && index && *index < call->getNumArgs() && !call->getArg(*index)->isDefaultArgument();
  return is_given ? call->getArg(*index) : nullptr;
}

}  // namespace lds
