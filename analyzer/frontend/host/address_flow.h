#pragma once

// A kernel or a launching function may be run through a pointer, a closure or a std::function. This finds out where
// each such address may go, so that none is lost from sight. It draws an edge from each thing that may hold a function
// to whatever its value is given to. In
//
//     auto chosen = fast ? k1 : k2;
//     chosen<<<grid, block>>>(out);
//     remember(k2);
//
// both kernels flow to `chosen`, and that flows to a launch. `k2` also flows to a function that has no body here, so it
// escapes, and may be launched in any way. An object stands for all its fields and elements, and the order of the
// statements is ignored.

#include <clang/AST/Expr.h>
#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace lds {

class AddressFlow {
 public:
  struct Call {
    const clang::CallExpr* call = nullptr;
    const clang::FunctionDecl* caller = nullptr;
  };

  /// Where a function's address may end up.
  struct Ends {
    std::vector<Call> calls;       ///< Those that do not name their callee.
    clang::SourceLocation escape;  ///< The first place at which it is lost from sight, if there is one.
  };

  void add_function(const clang::FunctionDecl& function);
  void add_variable(const clang::VarDecl& variable);

  /// For code outside a function's body whose value goes into an object.
  void add_initialiser(const clang::Expr* initialiser);

  Ends ends_of(const clang::FunctionDecl& function) const;

 private:
  /// Where the value of an expression goes. With nothing set, it is dropped or launched.
  struct Sink {
    const clang::Decl* holder = nullptr;  ///< A variable, or a function that returns it.
    Call call;
    bool escapes = false;
  };

  struct Edge {
    Sink sink;
    clang::SourceLocation place;
  };

  /// A function's address, or the value that a variable holds or a function returns.
  using Source = std::pair<const clang::Decl*, int>;

  void flow(const clang::Stmt* statement, const Sink& sink);
  void flow_parts(const clang::Stmt& statement, const Sink& sink);
  void add_call_operators(const clang::Expr& object, const Sink& sink);
  void flow_call(const clang::CallExpr& call, const Sink& sink);
  void flow_arguments(const clang::FunctionDecl* callee, llvm::ArrayRef<const clang::Expr*> arguments);
  void flow_assignment(const clang::Expr& target, const clang::Expr& value, const Sink& sink);
  void add_edge(const clang::Decl& from, bool is_address, const Sink& sink, clang::SourceLocation place);

  const clang::FunctionDecl* function_ = nullptr;
  llvm::DenseMap<Source, std::vector<Edge>> edges_;
};

/// Whether it is an instance of std::function.
bool is_std_function(clang::QualType type);

}  // namespace lds
