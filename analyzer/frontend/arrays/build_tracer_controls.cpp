// The part of BuildTracer that finds the conditions under which a statement runs.

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include "analyzer/frontend/arrays/build_tracer.h"

namespace lds {
namespace {

bool is_jump(const clang::Stmt& statement) {
  return llvm::isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt>(statement);
}

/// What decides whether the parts of a statement run. Null if they all do, and for a loop.
const clang::Expr* condition_of(const clang::Stmt& statement) {
  if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(&statement)) return branch->getCond();
  if (const auto* dispatch = llvm::dyn_cast<clang::SwitchStmt>(&statement)) return dispatch->getCond();
  if (const auto* choice = llvm::dyn_cast<clang::AbstractConditionalOperator>(&statement)) return choice->getCond();
  const auto* logical = llvm::dyn_cast<clang::BinaryOperator>(&statement);
  return logical != nullptr && logical->isLogicalOp() ? logical->getLHS() : nullptr;
}

/// The condition of a statement, with the values of its labels if it is a switch.
std::vector<const clang::Stmt*> tests_of(const clang::Stmt& statement) {
  std::vector<const clang::Stmt*> tests = {condition_of(statement)};
  const auto* dispatch = llvm::dyn_cast<clang::SwitchStmt>(&statement);
  for (const clang::SwitchCase* label = dispatch != nullptr ? dispatch->getSwitchCaseList() : nullptr; label != nullptr;
       label = label->getNextSwitchCase()) {
    if (const auto* option = llvm::dyn_cast<clang::CaseStmt>(label))
      tests.insert(tests.end(), {option->getLHS(), option->getRHS()});
  }
  return tests;
}

/// The tests within a statement that decide whether a jump is taken.
std::vector<const clang::Stmt*> tests_of_jumps_in(const clang::Stmt& statement) {
  std::vector<const clang::Stmt*> tests;
  for_each_statement(&statement, [&](const clang::Stmt& inner) {
    bool jumps = false;
    if (condition_of(inner) != nullptr)
      for_each_statement(&inner, [&](const clang::Stmt& part) { jumps |= is_jump(part); });
    if (jumps) llvm::append_range(tests, tests_of(inner));
  });
  return tests;
}

bool is_loop(const clang::Stmt& statement) {
  return llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(statement);
}

/// Whether the tracer knows all that decides which parts of the statement run. That is not so for a `try`.
bool has_known_controls(const clang::Stmt& statement) {
  return is_loop(statement) ||
         llvm::isa<clang::ValueStmt, clang::DeclStmt, clang::CompoundStmt, clang::IfStmt, clang::SwitchStmt,
                   clang::SwitchCase, clang::ReturnStmt>(statement) ||
         is_jump(statement);
}

/// Whether Clang can decide a condition, and so emits no code for one of its sides.
bool is_decided(const clang::Expr& condition, const clang::ASTContext& ast) {
  const auto* logical = llvm::dyn_cast<clang::BinaryOperator>(condition.IgnoreParenImpCasts());
  if (logical != nullptr && logical->isLogicalOp())
    return is_decided(*logical->getLHS(), ast) || is_decided(*logical->getRHS(), ast);
  bool value = false;
  return condition.isValueDependent() || condition.EvaluateAsBooleanCondition(value, ast);
}

/// What decides which parts of a statement run, as far as the IR does not show it. A host statement whose controls
/// are not known counts as a whole.
std::vector<const clang::Stmt*> controls_of_branch(const clang::Stmt& statement, const clang::FunctionDecl& function) {
  if (!is_on_host(&function)) {
    const clang::Expr* condition = condition_of(statement);
    if (condition == nullptr || !is_decided(*condition, function.getASTContext())) return {};
    return tests_of(statement);
  }
  if (!has_known_controls(statement)) return {&statement};
  std::vector<const clang::Stmt*> controls = tests_of(statement);
  if (llvm::isa<clang::SwitchStmt>(statement)) llvm::append_range(controls, tests_of_jumps_in(statement));
  return controls;
}

/// The parts of a loop that decide how long it runs. Empty for any other statement.
std::vector<const clang::Stmt*> controls_of_loop(const clang::Stmt& loop) {
  if (!is_loop(loop)) return {};
  std::vector<const clang::Stmt*> controls(loop.child_begin(), loop.child_end());
  controls.erase(llvm::isa<clang::DoStmt>(loop) ? controls.begin() : controls.end() - 1);  // That is the body.
  llvm::append_range(controls, tests_of_jumps_in(loop));
  return controls;
}

}  // namespace

/// A condition that Clang decides leaves no trace in the IR, so the proof of the rows has not seen its other side. The
/// same goes for any condition on the host, which may have been decided on the way to the launch. That
/// proof also relies on the loops that change an index.
void BuildTracer::add_controls(const clang::Stmt& statement, const clang::FunctionDecl& function, bool with_loops) {
  if (!done_.emplace(&statement, &function, with_loops ? Step::loops : Step::controls).second) return;
  for (const clang::Stmt* outer = &statement; outer != nullptr; outer = code_.parent_of(*outer, function)) {
    for (const clang::Stmt* control : controls_of_branch(*outer, function)) add_value(control, function);
    if (!with_loops) continue;
    for (const clang::Stmt* control : controls_of_loop(*outer)) add_value(control, function);
  }
  // A lambda on the host may set a variable of the function around it, if and when it is called.
  if (is_on_host(&function) && !clang::isLambdaCallOperator(&function)) return;
  if (!is_on_host(&function)) functions_.insert(&function);
  if (done_.emplace(&function, nullptr, Step::controls).second) {
    for_each_statement(function.getBody(), [&](const clang::Stmt& other) {
      if (is_jump(other)) add_controls(other, function, /*with_loops=*/false);
    });
  }
  if (is_kernel(function)) return;
  for (const Mention& call : uses_of(function)) add_controls(*call.expression, *call.function, with_loops);
}

/// A launch or a call that the host never comes to has not been analysed, and another build may come to it. The same
/// goes for a block that a condition on the way has ruled out.
void BuildTracer::add_reasons_for_not_running(const Mention& callee) {
  const clang::Expr* call = call_around(callee);
  const clang::FunctionDecl& caller = *callee.function;
  if (call == nullptr || !is_on_host(&caller) || !done_.emplace(call, nullptr, Step::reasons).second) return;
  if (!host_.plainly_reached.contains(call) && done_.emplace(&caller, nullptr, Step::reasons).second) {
    for_each_statement(caller.getBody(), [&](const clang::Stmt& statement) {
      for (const clang::Stmt* test : tests_of(statement)) add_value(test, caller);
      if (host_.stopping_calls.contains(&statement)) add_value(&statement, caller);
      for (const clang::Stmt* control : controls_of_loop(statement)) add_value(control, caller);
    });
  }
  for (const Mention& further : uses_of(caller)) add_reasons_for_not_running(further);
}

}  // namespace lds
