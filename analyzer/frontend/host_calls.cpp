#include <clang/Basic/SourceManager.h>

#include "analyzer/frontend/host_arithmetic.h"
#include "analyzer/frontend/host_interpreter.h"

namespace lds {
namespace {

constexpr std::size_t kMaxCallDepth = 32;

}  // namespace

HostValue HostInterpreter::evaluate_call(const clang::CallExpr& call) {
  if (const auto* launch = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&call)) {
    record_launch(*launch);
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
    hand_over(operands.consume_front());
  } else if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParens())) {
    hand_over(member->getBase());
  }
  const std::vector<HostValue> arguments = hand_over_all(operands);
  if (callee == nullptr) return {};
  if (const clang::FunctionDecl* definition = callee->getDefinition(); definition && is_worth_running(*definition)) {
    return run_function(*definition, arguments);
  }
  if (callee->isNoReturn()) state_.reachable = false;
  const bool may_be_math = callee->getIdentifier() != nullptr && arguments.size() == 1 && !callee->hasBody();
  return may_be_math ? apply_math(callee->getName(), arguments.front()) : HostValue();
}

bool HostInterpreter::is_worth_running(const clang::FunctionDecl& function) const {
  const bool recurses = llvm::any_of(frames_, [&](const Frame& frame) { return frame.function == &function; });
  if (recurses || frames_.size() >= kMaxCallDepth || steps_left_ <= 0) return false;
  if (program_.launchers.contains(&function)) return true;
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method != nullptr && (method->isVirtual() || (method->isInstance() && !method->getParent()->isLambda()))) {
    return false;
  }
  const clang::QualType result = function.getReturnType().getNonReferenceType();
  return !result->isVoidType() && result.isTriviallyCopyableType(context_);
}

HostValue HostInterpreter::construct(const clang::CXXConstructExpr& construction) {
  const clang::CXXConstructorDecl* constructor = construction.getConstructor();
  if (constructor->isTrivial() && constructor->isCopyOrMoveConstructor()) return evaluate(construction.getArg(0));
  const std::vector<HostValue> arguments = hand_over_all({construction.getArgs(), construction.getNumArgs()});

  // Only a constructor that does nothing but set fields is followed, as dim3's does.
  constructor = llvm::cast_if_present<clang::CXXConstructorDecl>(constructor->getDefinition());
  const auto* body = llvm::dyn_cast_if_present<clang::CompoundStmt>(constructor ? constructor->getBody() : nullptr);
  if (body == nullptr || !body->body_empty() || !construction.getType().isTriviallyCopyableType(context_) ||
      frames_.size() >= kMaxCallDepth || steps_left_ <= 0) {
    return {};
  }
  run_function(*constructor, arguments);
  frames_.push_back({.function = constructor});
  HostValue object;
  for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) {
    const clang::FieldDecl* field = initialiser->getMember();
    if (field == nullptr || field->isBitField()) continue;
    object.assign(offset_of(*field), size_of(field->getType()), hand_over(initialiser->getInit()));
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

void HostInterpreter::record_launch(const clang::CUDAKernelCallExpr& call) {
  const auto kernel = evaluate(call.getCallee()).get<const clang::FunctionDecl*>();
  HostLaunch launch{.location = call.getBeginLoc(),
                    .grid = evaluate(call.getConfig()->getArg(0)),
                    .block = evaluate(call.getConfig()->getArg(1)),
                    .arguments = hand_over_all({call.getArgs(), call.getNumArgs()})};
  if (!kernel || !state_.reachable) return;
  launch.kernel = (*kernel)->getDefinition();
  launches_.push_back(std::move(launch));
}

std::vector<HostValue> HostInterpreter::hand_over_all(llvm::ArrayRef<const clang::Expr*> expressions) {
  std::vector<HostValue> values;
  for (const clang::Expr* expression : expressions) values.push_back(hand_over(expression));
  return values;
}

}  // namespace lds
