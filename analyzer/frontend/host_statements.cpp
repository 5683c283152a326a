#include "analyzer/frontend/host_interpreter.h"

namespace lds {

std::vector<HostLaunch> HostInterpreter::find_launches(const clang::ASTContext& context, const HostProgram& program) {
  HostInterpreter interpreter(context, program);
  const auto run_alone = [&](const clang::FunctionDecl* function) {
    interpreter.state_ = {};
    interpreter.run_function(*function, {});
  };
  for (const clang::FunctionDecl* function : program.launchers) {
    if (!program.called.contains(function)) run_alone(function);
  }
  // A wrapper that may be called in a way that was not followed is also run with unknown arguments.
  llvm::DenseSet<const clang::FunctionDecl*> done;
  for (bool again = true; std::exchange(again, false);) {
    for (const clang::FunctionDecl* function : llvm::reverse(program.launchers)) {
      const bool all_calls_followed = interpreter.visited_.contains(function) &&
                                      !interpreter.refused_.contains(function) &&
                                      !program.address_taken.contains(function);
      if (all_calls_followed || !program.called.contains(function) || !done.insert(function).second) continue;
      run_alone(function);
      again = true;
    }
  }
  return std::move(interpreter.launches_);
}

void HostInterpreter::bind(const clang::FunctionDecl& function, const std::vector<HostValue>& arguments) {
  for (const auto& [index, parameter] : llvm::enumerate(function.parameters())) {
    state_.escaped.erase(parameter);
    state_.variables[parameter] = index < arguments.size() ? arguments[index] : HostValue();
  }
}

HostValue HostInterpreter::run_function(const clang::FunctionDecl& function, const std::vector<HostValue>& arguments) {
  visited_.insert(&function);
  bind(function, arguments);
  frames_.push_back({.function = &function});
  run(function.getBody());
  const Frame frame = std::move(frames_.back());
  frames_.pop_back();
  state_.join(frame.returned);
  // A closure that outlives this call must not see the values of the next.
  std::erase_if(state_.variables, [&](const auto& entry) { return entry.first->getDeclContext() == &function; });
  return frame.result.value_or(HostValue());
}

void HostInterpreter::run(const clang::Stmt* statement) {
  if (statement == nullptr) return;
  if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(statement)) {
    state_ = {.escaped = state_.escaped};  // Any goto may lead here.
    run(label->getSubStmt());
  } else if (llvm::isa<clang::CompoundStmt>(statement)) {
    for (const clang::Stmt* child : statement->children()) run(child);
  } else if (!state_.reachable) {
    return;
  } else if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
    evaluate(expression);
  } else if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
    declare(*declarations);
  } else if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(statement)) {
    run(branch->getInit());
    run(branch->getConditionVariableDeclStmt());
    run_either(
        evaluate(branch->getCond()).get<std::int64_t>(), [&] { run(branch->getThen()); },
        [&] { run(branch->getElse()); });
  } else if (const auto* counted = llvm::dyn_cast<clang::ForStmt>(statement)) {
    run(counted->getInit());
    run_loop(counted->getCond(), {counted->getBody()}, counted->getInc());
  } else if (const auto* ranged = llvm::dyn_cast<clang::CXXForRangeStmt>(statement)) {
    run(ranged->getRangeStmt());
    run_loop(nullptr, {ranged->getLoopVarStmt(), ranged->getBody()}, nullptr);
  } else if (const auto* guarded = llvm::dyn_cast<clang::WhileStmt>(statement)) {
    run_loop(guarded->getCond(), {guarded->getBody()}, nullptr);
  } else if (const auto* repeated = llvm::dyn_cast<clang::DoStmt>(statement)) {
    run_loop(nullptr, {repeated->getBody()}, repeated->getCond());
  } else if (const auto* dispatch = llvm::dyn_cast<clang::SwitchStmt>(statement)) {
    run_switch(*dispatch);
  } else if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(statement)) {
    run_return(*exit);
  } else if (llvm::isa<clang::BreakStmt, clang::ContinueStmt>(statement) && !jumps_.empty()) {
    leave_for(llvm::isa<clang::BreakStmt>(statement) ? jumps_.back().broke : jumps_.back().continued);
  } else if (const auto* attempt = llvm::dyn_cast<clang::CXXTryStmt>(statement)) {
    run_try(*attempt);
  } else {
    // Any part of it may or may not run.
    for (const clang::Stmt* child : statement->children()) run_either(std::nullopt, [&] { run(child); }, [] {});
  }
}

void HostInterpreter::declare(const clang::DeclStmt& statement) {
  for (const clang::Decl* declaration : statement.decls()) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr || !variable->hasLocalStorage()) continue;
    const HostValue value = hand_over(variable->getInit());
    state_.escaped.erase(variable);
    state_.variables[variable] = variable->getType()->isReferenceType() ? HostValue() : value;
  }
}

void HostInterpreter::run_either(std::optional<std::int64_t> condition, llvm::function_ref<void()> if_true,
                                 llvm::function_ref<void()> if_false) {
  if (condition) {
    (*condition != 0 ? if_true : if_false)();
    return;
  }
  HostState other = state_;
  if_true();
  std::swap(other, state_);
  if_false();
  state_.join(other);
}

void HostInterpreter::run_loop(const clang::Expr* condition, llvm::ArrayRef<const clang::Stmt*> body,
                               const clang::Stmt* step) {
  const std::size_t launches_before = launches_.size();
  HostState entry = state_;
  // Each round knows less than the last. Only the final one, which holds for every iteration, keeps its launches.
  while (true) {
    if (steps_left_ <= 0) entry.variables.clear();
    launches_.resize(launches_before);
    state_ = entry;
    if (evaluate(condition).get<std::int64_t>() == 0) return;
    jumps_.push_back({.broke = state_});
    for (const clang::Stmt* part : body) run(part);
    state_.join(jumps_.back().continued);
    run(step);
    const HostState left = std::move(jumps_.back().broke);
    jumps_.pop_back();
    state_.join(entry);
    if (state_ == entry) {
      state_.join(left);
      return;
    }
    entry = state_;
  }
}

void HostInterpreter::run_switch(const clang::SwitchStmt& statement) {
  run(statement.getInit());
  std::optional<std::int64_t> selector = evaluate(statement.getCond()).get<std::int64_t>();
  const clang::SwitchCase* chosen = nullptr;
  for (const auto* label = statement.getSwitchCaseList(); label != nullptr; label = label->getNextSwitchCase()) {
    const auto* numbered = llvm::dyn_cast<clang::CaseStmt>(label);
    if (numbered != nullptr && numbered->caseStmtIsGNURange()) selector.reset();
    if (numbered != nullptr ? evaluate(numbered->getLHS()).get<std::int64_t>() == selector : chosen == nullptr) {
      chosen = label;
    }
  }

  const HostState entry = std::exchange(state_, HostState::unreachable());
  jumps_.emplace_back();
  if (chosen == nullptr || (!selector && !llvm::isa<clang::DefaultStmt>(chosen))) jumps_.back().broke = entry;
  const auto* block = llvm::dyn_cast<clang::CompoundStmt>(statement.getBody());
  const clang::Stmt* const alone = statement.getBody();
  for (const clang::Stmt* part :
       block ? llvm::ArrayRef<const clang::Stmt*>(block->body_begin(), block->size()) : alone) {
    while (const auto* label = llvm::dyn_cast<clang::SwitchCase>(part)) {
      if (!selector || label == chosen) state_.join(entry);
      part = label->getSubStmt();
    }
    run(part);
  }
  const Jumps jumps = std::move(jumps_.back());
  jumps_.pop_back();
  state_.join(jumps.broke);
  if (!jumps_.empty()) jumps_.back().continued.join(jumps.continued);
}

void HostInterpreter::run_try(const clang::CXXTryStmt& statement) {
  HostState thrown = state_;
  run(statement.getTryBlock());
  thrown.join(state_);
  for (const clang::ValueDecl* variable : variables_changed_by(statement.getTryBlock()))
    thrown.variables.erase(variable);
  for (unsigned i = 0; i < statement.getNumHandlers(); ++i) {
    const HostState so_far = std::exchange(state_, thrown);
    run(statement.getHandler(i)->getHandlerBlock());
    state_.join(so_far);
  }
}

void HostInterpreter::run_return(const clang::ReturnStmt& statement) {
  HostValue value = hand_over(statement.getRetValue());
  Frame& frame = frames_.back();
  if (frame.result) value.join(*frame.result);
  frame.result = value;
  leave_for(frame.returned);
}

void HostInterpreter::leave_for(HostState& destination) {
  destination.join(state_);
  state_.reachable = false;
}

}  // namespace lds
