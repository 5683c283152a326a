#include "analyzer/frontend/host/address_flow.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>

#include "analyzer/frontend/host/launch_apis.h"

namespace lds {
namespace {

/// How many pointers, arrays and structs deep a function is looked for.
constexpr int kDeepestHolder = 4;

bool is_users(const clang::Decl& declaration) {
  return !declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

bool may_hold_function(clang::QualType type, int depth = 0) {
  if (type.isNull() || type->isDependentType() || type->isPlaceholderType() || type->isFunctionType() ||
      type->isVoidPointerType() || is_std_function(type))
    return true;
  if (depth == kDeepestHolder) return false;
  if (type->isPointerOrReferenceType() || type->isMemberPointerType())
    return may_hold_function(type->getPointeeType(), depth + 1);
  if (type->isArrayType()) return may_hold_function(type->getAsArrayTypeUnsafe()->getElementType(), depth + 1);
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() &&
         (record->isLambda() ||
          llvm::any_of(record->bases(),
                       [&](const auto& base) { return may_hold_function(base.getType(), depth + 1); }) ||
          llvm::any_of(record->fields(),
                       [&](const auto* field) { return may_hold_function(field->getType(), depth + 1); }));
}

/// The variable that an lvalue is a part of. Null if it is reached through a pointer or a reference.
const clang::VarDecl* variable_of(const clang::Expr& target) {
  const clang::Expr* part = target.IgnoreParenImpCasts();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(part))
    return member->isArrow() ? nullptr : variable_of(*member->getBase());
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(part))
    return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() ? variable_of(*element->getBase())
                                                                               : nullptr;
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(part);
  const auto* variable = reference != nullptr ? llvm::dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
  return variable != nullptr && !variable->getType()->isReferenceType() ? variable : nullptr;
}

/// The call operators of a closure or a function object of the user's, with the instances of those that are templates.
std::vector<const clang::FunctionDecl*> call_operators_of(clang::QualType type) {
  const clang::CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  std::vector<const clang::FunctionDecl*> operators;
  if (record == nullptr || !record->hasDefinition() || !is_users(*record)) return operators;
  for (const clang::NamedDecl* found :
       record->lookup(record->getASTContext().DeclarationNames.getCXXOperatorName(clang::OO_Call))) {
    if (const auto* generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(found))
      llvm::append_range(operators, generic->specializations());
    if (const auto* plain = llvm::dyn_cast<clang::FunctionDecl>(found)) operators.push_back(plain);
  }
  return operators;
}

bool hides_operands(const clang::Stmt& statement) {
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(&statement);
  return llvm::isa<clang::RecoveryExpr, clang::CXXNewExpr, clang::CXXThrowExpr, clang::AsmStmt>(statement) ||
         (cast != nullptr && cast->getCastKind() == clang::CK_PointerToIntegral);
}

/// What a method does with the fields of its object is not followed. A closure's captures are variables, and so are
/// followed, but its conversion to a pointer gives up its type.
bool lets_object_escape(const clang::CXXMethodDecl& method, const clang::Expr& object) {
  if (method.getParent()->isLambda()) return llvm::isa<clang::CXXConversionDecl>(method);
  return method.getOverloadedOperator() != clang::OO_Call && !is_std_function(object.getType()) &&
         may_hold_function(object.getType());
}

/// Whether its value is that of one of its operands, or is made of them.
bool passes_on(const clang::Stmt& statement) {
  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&statement)) return unary->getOpcode() != clang::UO_LNot;
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&statement))
    return !binary->isComparisonOp() && !binary->isLogicalOp();
  if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&statement))
    return !cast->getType()->isVoidType() && !cast->getType()->isBooleanType();
  if (llvm::isa<clang::MemberExpr, clang::ArraySubscriptExpr>(statement))
    return may_hold_function(llvm::cast<clang::Expr>(statement).getType());
  return llvm::isa<clang::Expr>(statement) &&
         !llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::CXXTypeidExpr>(statement);
}

}  // namespace

bool is_std_function(clang::QualType type) {
  const clang::CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  return record != nullptr && record->isInStdNamespace() && record->getIdentifier() != nullptr &&
         record->getName() == "function";
}

void AddressFlow::add_function(const clang::FunctionDecl& function) {
  function_ = &function;
  flow(function.getBody(), {});
  function_ = nullptr;
}

void AddressFlow::add_variable(const clang::VarDecl& variable) { flow(variable.getInit(), {.holder = &variable}); }

void AddressFlow::add_initialiser(const clang::Expr* initialiser) { flow(initialiser, {.escapes = true}); }

void AddressFlow::add_edge(const clang::Decl& from, bool is_address, const Sink& sink, clang::SourceLocation place) {
  edges_[{from.getCanonicalDecl(), is_address ? 1 : 0}].push_back({sink, place});
}

/// The type of a closure tells what a call of it runs, so it needs following only where its type is given up.
void AddressFlow::add_call_operators(const clang::Expr& object, const Sink& sink) {
  for (const clang::FunctionDecl* method : call_operators_of(object.getType()))
    add_edge(*method, true, sink, object.getExprLoc());
}

void AddressFlow::flow(const clang::Stmt* statement, const Sink& sink) {
  if (statement == nullptr) return;
  const auto* assignment = llvm::dyn_cast<clang::BinaryOperator>(statement);
  const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(statement);
  if (sink.escapes && llvm::isa<clang::Expr>(statement)) add_call_operators(*llvm::cast<clang::Expr>(statement), sink);
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement)) {
    const clang::ValueDecl& named = *reference->getDecl();
    if (const auto* binding = llvm::dyn_cast<clang::BindingDecl>(&named)) flow(binding->getBinding(), sink);
    if (may_hold_function(named.getType()))
      add_edge(named, llvm::isa<clang::FunctionDecl>(named), sink, reference->getLocation());
  } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement)) {
    flow_call(*call, sink);
  } else if (construction != nullptr && is_std_function(construction->getType()) && construction->getNumArgs() == 1) {
    add_call_operators(*construction->getArg(0), sink);
    flow(construction->getArg(0), sink);
  } else if (construction != nullptr && !construction->getConstructor()->isCopyOrMoveConstructor()) {
    flow_arguments(construction->getConstructor(), {construction->getArgs(), construction->getNumArgs()});
  } else if (assignment != nullptr && assignment->isAssignmentOp()) {
    flow_assignment(*assignment->getLHS(), *assignment->getRHS(), sink);
  } else {
    flow_parts(*statement, sink);
  }
}

void AddressFlow::flow_parts(const clang::Stmt& statement, const Sink& sink) {
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) add_variable(*variable);
    }
  } else if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(&statement)) {
    for (const clang::LambdaCapture& capture : lambda->captures()) {
      if (lambda->isInitCapture(&capture)) add_variable(*llvm::cast<clang::VarDecl>(capture.getCapturedVar()));
    }
  } else if (const auto* defaulted = llvm::dyn_cast<clang::CXXDefaultArgExpr>(&statement)) {
    flow(defaulted->getExpr(), sink);
  } else {
    Sink onward = passes_on(statement) ? sink : Sink();
    if (llvm::isa<clang::ReturnStmt>(statement)) onward = {.holder = function_};
    if (hides_operands(statement)) onward = {.escapes = true};
    for (const clang::Stmt* child : statement.children()) flow(child, onward);
  }
}

void AddressFlow::flow_assignment(const clang::Expr& target, const clang::Expr& value, const Sink& sink) {
  const clang::VarDecl* variable = variable_of(target);
  const Sink own = {.holder = variable, .escapes = variable == nullptr};
  if (is_std_function(target.getType())) add_call_operators(value, own);
  flow(&value, own);
  flow(&target, sink);
}

void AddressFlow::flow_call(const clang::CallExpr& call, const Sink& sink) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  const auto* method = llvm::dyn_cast_if_present<clang::CXXMethodDecl>(callee);
  llvm::ArrayRef<const clang::Expr*> arguments(call.getArgs(), call.getNumArgs());
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
  const clang::Expr* object = member != nullptr && method != nullptr ? member->getBase() : nullptr;
  if (method != nullptr && llvm::isa<clang::CXXOperatorCallExpr>(call)) object = arguments.consume_front();
  const bool is_of_function = object != nullptr && is_std_function(object->getType());

  if (launch_api_of(call) != nullptr || only_describes_kernel(call)) {
    for (const clang::Expr* argument : arguments) flow(argument, {});
  } else if (method != nullptr && method->getOverloadedOperator() == clang::OO_Equal &&
             (method->isTrivial() || is_of_function)) {
    flow_assignment(*object, *arguments.front(), sink);
  } else if (callee != nullptr && callee->getBuiltinID() != 0 && callee->isInStdNamespace()) {  // std::move and its kin
    for (const clang::Expr* argument : arguments) flow(argument, sink);
  } else if (callee == nullptr || (is_of_function && method->getOverloadedOperator() == clang::OO_Call)) {
    const bool is_launch = llvm::isa<clang::CUDAKernelCallExpr>(call);
    flow(callee == nullptr ? call.getCallee() : object, is_launch ? Sink() : Sink{.call = {&call, function_}});
    flow_arguments(nullptr, arguments);
  } else {
    flow(object, {.escapes = object != nullptr && lets_object_escape(*method, *object)});
    flow_arguments(callee, arguments);
    if (may_hold_function(call.getType())) add_edge(*callee, false, sink, call.getExprLoc());
  }
}

void AddressFlow::flow_arguments(const clang::FunctionDecl* callee, llvm::ArrayRef<const clang::Expr*> arguments) {
  const clang::FunctionDecl* definition = callee != nullptr ? callee->getDefinition() : nullptr;
  const auto* method = llvm::dyn_cast_if_present<clang::CXXMethodDecl>(callee);
  const bool is_followed =
      definition != nullptr && is_users(*definition) && (method == nullptr || !method->isVirtual());
  // The C library keeps no pointer that it is given.
  const bool is_harmless = callee != nullptr && callee->getIdentifier() != nullptr &&
                           llvm::is_contained({"memset", "printf"}, callee->getName());
  for (const auto& [index, argument] : llvm::enumerate(arguments)) {
    flow(argument, is_followed && index < definition->getNumParams() ? Sink{.holder = definition->getParamDecl(index)}
                                                                     : Sink{.escapes = !is_harmless});
  }
}

AddressFlow::Ends AddressFlow::ends_of(const clang::FunctionDecl& function) const {
  Ends ends;
  llvm::SetVector<Source> reached;
  reached.insert({function.getCanonicalDecl(), 1});
  const auto escape_at = [&](clang::SourceLocation place) {
    if (ends.escape.isInvalid()) ends.escape = place;
  };
  for (std::size_t i = 0; i < reached.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    for (const auto& [sink, place] : edges_.lookup(reached[i])) {
      if (sink.escapes) escape_at(place);
      if (sink.call.call != nullptr) ends.calls.push_back(sink.call);
      if (sink.holder == nullptr) continue;
      const Source next = {sink.holder->getCanonicalDecl(), 0};
      reached.insert(next);
      // If nothing here takes it from a global variable or from a function's result, another file does.
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(sink.holder);
      if (!edges_.contains(next) && (variable == nullptr || !variable->isLocalVarDeclOrParm())) escape_at(place);
    }
  }
  return ends;
}

}  // namespace lds
