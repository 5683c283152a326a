#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/host/host_interpreter.h"

namespace lds {

HostRun HostInterpreter::find_launches(const clang::ASTContext& context, const HostProgram& program,
                                       std::span<const ExternalCall> incoming) {
  HostInterpreter interpreter(context, program);
  const auto run_alone = [&](const clang::FunctionDecl* function) {
    interpreter.state_ = {};
    interpreter.run_function(*function, {});
  };
  for (const clang::FunctionDecl* function : program.launchers) {
    interpreter.enter(*function, incoming);
  }
  // A wrapper that may be called in a way that was not followed is also run with unknown arguments.
  llvm::DenseSet<const clang::FunctionDecl*> done;
  for (bool again = true; std::exchange(again, false);) {
    for (const clang::FunctionDecl* function : llvm::reverse(program.launchers)) {
      const bool all_calls_followed = interpreter.visited_.contains(function) &&
                                      !interpreter.refused_.contains(function) && !program.escaped.contains(function);
      if (all_calls_followed || !program.called.contains(function) || !done.insert(function).second) continue;
      run_alone(function);
      again = true;
    }
  }
  for (const UnfollowedUse& use : program.unfollowed) {
    for (const clang::FunctionDecl* kernel : use.kernels) interpreter.launches_.push_back({kernel, use.location});
  }
  interpreter.result_.launches = std::move(interpreter.launches_);
  return std::move(interpreter.result_);
}

/// Runs a function as other files call it, or with unknown arguments if nothing is seen to.
void HostInterpreter::enter(const clang::FunctionDecl& function, std::span<const ExternalCall> incoming) {
  const bool is_exported = function.isExternallyVisible() && !function.isMain() && !function.param_empty();
  bool is_called = program_.called.contains(&function);
  for (const ExternalCall& call : incoming) {
    if (!is_exported || call.is_launch || call.arguments.size() != function.param_size() ||
        call.callee != display_name(function))
      continue;
    std::vector<HostValue> arguments;
    llvm::transform(call.arguments, std::back_inserter(arguments), HostValue::from_integers);
    state_ = {};
    run_function(function, arguments);
    is_called = true;
  }
  if (is_exported) result_.entry_points.insert(function.getNameAsString());
  if (is_called) return;
  state_ = {};
  run_function(function, {});
}

HostValue HostInterpreter::to_hold(const clang::ValueDecl& variable, const HostValue& value) {
  if (variable.getIdentifier() != nullptr && program_.set_in_broken_code.contains(variable.getName())) return {};
  if (!value.is_unknown() || !variable.getType()->isIntegerType()) return value;
  state_.settle({&variable}, std::nullopt);
  return HostValue::of(SymbolicInt{&variable});
}

void HostInterpreter::bind(const clang::FunctionDecl& function, const std::vector<HostValue>& arguments) {
  for (const auto& [index, parameter] : llvm::enumerate(function.parameters())) {
    state_.escaped.erase(parameter);
    state_.variables[parameter] = to_hold(*parameter, index < arguments.size() ? arguments[index] : HostValue());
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
  HostValue result = frame.result.value_or(HostValue());
  const std::optional<SymbolicInt> symbolic = result.get<SymbolicInt>();
  return symbolic && symbolic->first_holder->getDeclContext() == &function ? HostValue() : result;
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
    run_if(*branch);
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
    if (variable->getType()->isArrayType()) packed_[variable] = packed_arguments(variable->getInit());
    const HostValue value = to_hold(*variable, evaluate_escaping(variable->getInit()));
    state_.escaped.erase(variable);
    state_.variables[variable] = variable->getType()->isReferenceType() ? HostValue() : value;
  }
}

void HostInterpreter::run_if(const clang::IfStmt& statement) {
  run(statement.getInit());
  run(statement.getConditionVariableDeclStmt());
  const auto* test = llvm::dyn_cast_if_present<clang::BinaryOperator>(statement.getCond());
  const bool tests_equality = test != nullptr && test->getOpcode() == clang::BO_EQ && !test->containsErrors() &&
                              !test->HasSideEffects(context_);
  const auto if_true = [&] {
    if (const auto symbolic = tests_equality ? evaluate(test->getLHS()).get<SymbolicInt>() : std::nullopt) {
      if (const auto number = evaluate(test->getRHS()).get<std::int64_t>()) state_.settle(*symbolic, number);
    }
    run(statement.getThen());
  };
  run_either(evaluate(statement.getCond()).get<std::int64_t>(), if_true, [&] { run(statement.getElse()); });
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
  const std::size_t calls_before = result_.external_calls.size();
  HostState entry = state_;
  // Each round knows less than the last. Only the final one, which holds for every iteration, keeps its launches.
  while (true) {
    if (steps_left_ <= 0) entry.variables.clear();
    launches_.resize(launches_before);
    result_.external_calls.resize(calls_before);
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
  const HostValue tested = evaluate(statement.getCond());
  std::optional<std::int64_t> selector = tested.get<std::int64_t>();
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
      HostState arriving = entry;
      const auto* numbered = llvm::dyn_cast<clang::CaseStmt>(label);
      if (const auto symbolic = tested.get<SymbolicInt>();
          symbolic && numbered != nullptr && !numbered->caseStmtIsGNURange())
        arriving.settle(*symbolic, evaluate_constant(*numbered->getLHS()).get<std::int64_t>());
      if (!selector || label == chosen) state_.join(arriving);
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
  HostValue value = evaluate_escaping(statement.getRetValue());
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
