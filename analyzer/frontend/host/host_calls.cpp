#include <clang/Basic/SourceManager.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/host/host_arithmetic.h"
#include "analyzer/frontend/host/host_interpreter.h"

namespace lds {
namespace {

constexpr std::size_t kMaxCallDepth = 32;

}  // namespace

HostValue HostInterpreter::evaluate_call(const clang::CallExpr& call) {
  if (const auto* launch = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&call)) {
    // After an error, what stands for the shape may be no call, whatever its type says.
    const auto* shape = llvm::dyn_cast<clang::CallExpr>(static_cast<const clang::Stmt*>(launch->getConfig()));
    const bool has_shape = shape != nullptr && shape->getNumArgs() >= 2 && !shape->isTypeDependent();
    record_launch(call, call.getCallee(), has_shape ? shape->getArg(0) : nullptr,
                  has_shape ? shape->getArg(1) : nullptr, evaluate_all_escaping({call.getArgs(), call.getNumArgs()}));
    return {};
  }
  if (is_launch_by_api(call)) {
    record_launch(call, call.getArg(0), call.getArg(1), call.getArg(2),
                  call.getNumArgs() > 3 ? packed_arguments(call.getArg(3)) : std::vector<HostValue>());
    return {};
  }
  const clang::FunctionDecl* callee = call.getDirectCallee();
  const auto* method = llvm::dyn_cast_if_present<clang::CXXMethodDecl>(callee);
  llvm::ArrayRef<const clang::Expr*> operands(call.getArgs(), call.getNumArgs());
  if (method != nullptr && llvm::isa<clang::CXXOperatorCallExpr>(call)) {
    if (method->isTrivial() && method->getOverloadedOperator() == clang::OO_Equal) {
      const HostValue value = evaluate(operands[1]);
      return write(locate(operands[0]), value);
    }
    evaluate_escaping(operands.consume_front());
  } else if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParens())) {
    evaluate_escaping(member->getBase());
  }
  const std::vector<HostValue> arguments = evaluate_all_escaping(operands);
  if (callee == nullptr || call.isTypeDependent()) return {};
  if (program_.is_wanted_external(*callee) && state_.reachable)
    record_external_call(*callee, {.location = call.getBeginLoc(), .arguments = arguments}, false);
  if (const clang::FunctionDecl* definition = callee->getDefinition(); definition && is_worth_running(*definition)) {
    return run_function(*definition, arguments);
  }
  refused_.insert(callee->getDefinition());
  if (callee->isNoReturn()) state_.reachable = false;
  const bool may_be_math = callee->getIdentifier() != nullptr && arguments.size() == 1 && !callee->hasBody();
  return may_be_math ? apply_math(callee->getName(), arguments.front()) : HostValue();
}

/// What this may accept, has_needless_body must not.
bool HostInterpreter::is_worth_running(const clang::FunctionDecl& function) const {
  const bool recurses = llvm::any_of(frames_, [&](const Frame& frame) { return frame.function == &function; });
  if (recurses || frames_.size() >= kMaxCallDepth || steps_left_ <= 0) return false;
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method != nullptr && method->isVirtual()) return false;
  if (program_.launchers.contains(&function)) return true;
  if (method != nullptr && method->isInstance() && !method->getParent()->isLambda()) return false;
  const clang::QualType result = function.getReturnType().getNonReferenceType();
  return !result->isVoidType() && result.isTriviallyCopyableType(context_);
}

HostValue HostInterpreter::construct(const clang::CXXConstructExpr& construction) {
  const clang::CXXConstructorDecl* constructor = construction.getConstructor();
  if (constructor->isTrivial() && constructor->isCopyOrMoveConstructor()) return evaluate(construction.getArg(0));
  const std::vector<HostValue> arguments = evaluate_all_escaping({construction.getArgs(), construction.getNumArgs()});

  // Only a constructor that does nothing but set fields is followed, as dim3's does.
  constructor = llvm::cast_if_present<clang::CXXConstructorDecl>(constructor->getDefinition());
  const auto* body = llvm::dyn_cast_if_present<clang::CompoundStmt>(constructor ? constructor->getBody() : nullptr);
  if (body == nullptr || !body->body_empty() || !construction.getType().isTriviallyCopyableType(context_) ||
      frames_.size() >= kMaxCallDepth || steps_left_ <= 0) {
    return {};
  }
  bind(*constructor, arguments);
  frames_.push_back({.function = constructor});
  HostValue object;
  for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) {
    const clang::FieldDecl* field = initialiser->getMember();
    if (field == nullptr || field->isBitField()) continue;
    object.assign(offset_of(*field), size_of(field->getType()), evaluate_escaping(initialiser->getInit()));
  }
  frames_.pop_back();
  return object;
}

/// The body later reads the enclosing variables as they are then. That is right unless the lambda changes one, or
/// holds a copy of one that others change.
void HostInterpreter::create_closure(const clang::LambdaExpr& lambda) {
  const VariableSet changed_inside = variables_changed_by(lambda.getBody());
  for (const clang::LambdaCapture& capture : lambda.captures()) {
    if (!capture.capturesVariable()) continue;
    const clang::ValueDecl* variable = capture.getCapturedVar();
    const bool is_copy = capture.getCaptureKind() == clang::LCK_ByCopy;
    if ((is_copy ? program_.changed : changed_inside).contains(variable)) {
      state_.escaped.insert(variable);
      state_.variables.erase(variable);
    }
  }
}

void HostInterpreter::record_launch(const clang::CallExpr& call, const clang::Expr* kernel, const clang::Expr* grid,
                                    const clang::Expr* block, std::vector<HostValue> arguments) {
  const HostValue pointer = evaluate(kernel);
  const auto known = pointer.get<const clang::FunctionDecl*>();
  HostLaunch launch{nullptr, call.getBeginLoc(), evaluate(grid), evaluate(block), std::move(arguments)};
  if (!state_.reachable || pointer.get<std::int64_t>() == 0) return;
  if (known && (*known)->getDefinition() == nullptr) record_external_call(**known, launch, true);
  if (!known && kernel->isTypeDependent()) return;
  // A pointer that is not known may hold any kernel of its type whose address is taken.
  const clang::QualType type = kernel->getType()->getPointeeType();
  const auto may_be_launched = [&](const clang::FunctionDecl* candidate) {
    return program_.kernels.contains(candidate) &&
           (type.isNull() || !type->isFunctionType() || clang::ASTContext::hasSameType(type, candidate->getType()));
  };
  const clang::FunctionDecl* const named = known ? (*known)->getDefinition() : nullptr;
  for (const clang::FunctionDecl* candidate : known ? llvm::ArrayRef(named) : program_.address_taken.getArrayRef()) {
    launch.kernel = candidate;
    if (known || may_be_launched(candidate)) launches_.push_back(launch);
  }
}

void HostInterpreter::record_external_call(const clang::FunctionDecl& callee, const HostLaunch& call, bool is_launch) {
  ExternalCall outside{display_name(callee), location_of(context_.getSourceManager(), call.location), is_launch,
                       call.grid.integers(), call.block.integers()};
  for (const HostValue& argument : call.arguments) outside.arguments.push_back(argument.integers());
  result_.external_calls.push_back(std::move(outside));
}

/// The values behind `{&a, &b}`, or behind an array that was declared so. A variable that is set later is unknown.
std::vector<HostValue> HostInterpreter::packed_arguments(const clang::Expr* array) {
  array = array != nullptr ? array->IgnoreParenCasts() : nullptr;
  if (const auto* name = llvm::dyn_cast_if_present<clang::DeclRefExpr>(array)) return packed_[name->getDecl()];
  const auto* list = llvm::dyn_cast_if_present<clang::InitListExpr>(array);
  std::vector<HostValue> values;
  for (const clang::Expr* element : list != nullptr ? list->inits() : llvm::ArrayRef<clang::Expr*>()) {
    const auto* address = llvm::dyn_cast<clang::UnaryOperator>(element->IgnoreParenCasts());
    const auto* name = address != nullptr && address->getOpcode() == clang::UO_AddrOf
                           ? llvm::dyn_cast<clang::DeclRefExpr>(address->getSubExpr()->IgnoreParens())
                           : nullptr;
    if (name == nullptr) return values;
    const bool stays = !variables_changed_by(frames_.back().function->getBody(), list).contains(name->getDecl());
    values.push_back(stays ? evaluate(name) : HostValue());
  }
  return values;
}

std::vector<HostValue> HostInterpreter::evaluate_all_escaping(llvm::ArrayRef<const clang::Expr*> expressions) {
  std::vector<HostValue> values;
  for (const clang::Expr* expression : expressions) values.push_back(evaluate_escaping(expression));
  return values;
}

}  // namespace lds
