#pragma once

#include <clang/AST/ASTConsumer.h>

#include <cstdint>
#include <functional>

namespace lds {

/// A declaration that is complete.
struct ParseEvent {
  enum class Kind : std::uint8_t { top_level, inline_function, static_member };

  Kind kind = Kind::top_level;
  clang::Decl* declaration = nullptr;
};

/// It says whether the parse is to go on.
using ParseListener = std::function<bool(const ParseEvent&)>;

/// Passes on what the parser tells its consumer, and what is later loaded from a precompiled header.
class EventRelay : public clang::ASTConsumer {
 public:
  explicit EventRelay(const ParseListener& listener) : listener_(listener) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override;
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override;
  bool shouldSkipFunctionBody(clang::Decl* function) override;

 private:
  const ParseListener& listener_;
};

}  // namespace lds
