#include "analyzer/frontend/clang/parse_events.h"

#include <clang/AST/DeclGroup.h>

#include "analyzer/frontend/clang/skipped_bodies.h"

namespace lds {

bool EventRelay::HandleTopLevelDecl(clang::DeclGroupRef group) {
  return llvm::all_of(group,
                      [&](clang::Decl* declaration) { return listener_({ParseEvent::Kind::top_level, declaration}); });
}

void EventRelay::HandleInlineFunctionDefinition(clang::FunctionDecl* function) {
  listener_({ParseEvent::Kind::inline_function, function});
}

void EventRelay::HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) {
  listener_({ParseEvent::Kind::static_member, variable});
}

bool EventRelay::shouldSkipFunctionBody(clang::Decl* function) { return has_needless_body(*function); }

}  // namespace lds
