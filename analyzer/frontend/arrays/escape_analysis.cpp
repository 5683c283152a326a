#include "analyzer/frontend/arrays/escape_analysis.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Stmt.h>
#include <clang/Basic/SourceManager.h>

#include <bit>
#include <set>

#include "analyzer/frontend/arrays/inactive_code.h"

namespace lds {
namespace {

using enum Refusal::Kind;

using Mention = ReachableCode::Mention;

constexpr std::size_t kDeepestCalls = 32;
constexpr std::size_t kMostSteps = 10000;

/// An expression that is the element, or points at it.
struct Handle {
  Mention at;
  bool is_pointer = false;
  std::int64_t bytes = 0;      ///< That may be touched from there, and are known to stay together.
  std::vector<Mention> calls;  ///< That led into this function.
};

/// Anything that is not known to be harmless is an obstacle.
class Follower {
 public:
  Follower(const ReachableCode& code, const clang::ASTContext& ast) : code_(code), ast_(ast) {}

  ElementUse follow_all(const Mention& element) {
    follow({element, false, size_of(element.expression->getType())});
    return use_;
  }

 private:
  std::int64_t size_of(clang::QualType type) const {
    return type->isDependentType() || type->isIncompleteType() ? 0 : ast_.getTypeSizeInChars(type).getQuantity();
  }

  void refuse(Refusal why) {
    if (!use_.refusal) use_.refusal = std::move(why);
  }

  void go_on(Handle handle, const clang::Stmt& next, bool is_pointer) {
    handle.at.expression = llvm::cast<clang::Expr>(&next);
    handle.is_pointer = is_pointer;
    follow(handle);
  }

  void follow(const Handle& handle) {
    std::vector<const clang::Expr*> path = {handle.at.expression};
    for (const Mention& call : handle.calls) path.push_back(call.expression);
    if (seen_.size() == kMostSteps) refuse({passed_too_far});
    if (use_.refusal || !seen_.emplace(std::move(path), handle.is_pointer, handle.bytes).second) return;
    const clang::Stmt* parent = code_.parent_of(handle.at);
    if (llvm::isa_and_present<clang::ExplicitCastExpr, clang::CallExpr, clang::CXXConstructExpr>(parent))
      use_.steps.push_back({llvm::cast<clang::Expr>(parent), handle.at.function});
    if (parent == nullptr) {
      refuse({kept_in_object});
    } else if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(parent)) {
      follow_cast(handle, *cast);
    } else if (llvm::isa<clang::CallExpr, clang::CXXConstructExpr>(parent)) {
      follow_call(handle, *llvm::cast<clang::Expr>(parent));
    } else if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(parent)) {
      follow_member(handle, *member);
    } else if (llvm::isa<clang::ParenExpr, clang::FullExpr, clang::ConditionalOperator>(parent)) {
      go_on(handle, *parent, handle.is_pointer);
    } else if (!llvm::isa<clang::Expr>(parent)) {
      follow_statement(handle, *parent);
    } else if (!llvm::isa<clang::AtomicExpr, clang::UnaryExprOrTypeTraitExpr>(parent)) {
      handle.is_pointer ? follow_pointer(handle, *parent) : follow_object(handle, *parent);
    }
  }

  void follow_object(const Handle& handle, const clang::Stmt& parent) {
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&parent)) {
      if (!unary->isPostfix()) go_on(handle, parent, unary->getOpcode() == clang::UO_AddrOf);
    } else if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&parent)) {
      if (binary->isGLValue()) go_on(handle, parent, false);
    } else if (llvm::isa<clang::ExtVectorElementExpr, clang::ArraySubscriptExpr>(parent)) {
      go_on(handle, parent, false);
    } else if (!is_plain_capture(handle, parent)) {
      refuse({kept_in_object});
    }
  }

  void follow_pointer(const Handle& handle, const clang::Stmt& parent) {
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&parent);
    const auto* subscript = llvm::dyn_cast<clang::ArraySubscriptExpr>(&parent);
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&parent);
    if ((unary != nullptr && unary->getOpcode() == clang::UO_Deref) ||
        (subscript != nullptr && stays_within(*subscript, handle.bytes))) {
      go_on(handle, parent, false);
    } else if (subscript != nullptr || (binary != nullptr && binary->isAdditiveOp())) {
      refuse({pointer_arithmetic});
    } else {
      refuse({address_used});
    }
  }

  bool stays_within(const clang::ArraySubscriptExpr& subscript, std::int64_t bytes) const {
    clang::Expr::EvalResult index;
    if (subscript.isInstantiationDependent() || !subscript.getIdx()->EvaluateAsInt(index, ast_)) return false;
    const std::int64_t position = index.Val.getInt().getExtValue();
    return position >= 0 && position < bytes && (position + 1) * size_of(subscript.getType()) <= bytes;
  }

  /// The body of the lambda names the same variable, and is followed from there.
  static bool is_plain_capture(const Handle& handle, const clang::Stmt& parent) {
    const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(&parent);
    if (lambda == nullptr) return false;
    for (const auto& [capture, value] : llvm::zip(lambda->captures(), lambda->capture_inits())) {
      if (value == handle.at.expression) return !lambda->isInitCapture(&capture);
    }
    return false;
  }

  /// In another build or instance, the user's alias or template parameter may stand for a wider vector.
  bool may_name_another_type(const clang::CastExpr& cast) const {
    const auto* written = llvm::dyn_cast<clang::ExplicitCastExpr>(&cast);
    const clang::SourceManager& sources = ast_.getSourceManager();
    const clang::QualType viewed =
        written != nullptr ? written->getTypeAsWritten()->getPointeeType() : clang::QualType();
    if (viewed.isNull() || sources.isInSystemHeader(cast.getExprLoc())) return false;
    const auto* alias = viewed->getAs<clang::TypedefType>();
    return alias != nullptr ? !sources.isInSystemHeader(alias->getDecl()->getLocation())
                            : viewed->getAs<clang::SubstTemplateTypeParmType>() != nullptr;
  }

  void follow_cast(Handle handle, const clang::CastExpr& cast) {
    const clang::QualType type = cast.getType();
    if (may_name_another_type(cast)) use_.whole_bytes = kWidestVector;
    switch (cast.getCastKind()) {
      case clang::CK_LValueToRValue:
      case clang::CK_ToVoid:
      case clang::CK_PointerToBoolean: return;
      case clang::CK_ArrayToPointerDecay: {  // Of an array within the element.
        const clang::Stmt* subscript = code_.parent_of({&cast, handle.at.function});
        const bool is_indexed = llvm::isa_and_present<clang::ArraySubscriptExpr>(subscript);
        if (is_indexed) handle.bytes = size_of(type->getPointeeType());
        go_on(handle, is_indexed ? *subscript : cast, !is_indexed);
        return;
      }
      case clang::CK_BitCast:
      case clang::CK_AnyPointerToBlockPointerCast:  // See nvcc_alignment.cpp.
      case clang::CK_LValueBitCast:
      case clang::CK_LValueToRValueBitCast: view_as(handle.is_pointer ? type->getPointeeType() : type, handle); break;
      case clang::CK_NoOp:
      case clang::CK_DerivedToBase:
      case clang::CK_UncheckedDerivedToBase:
      case clang::CK_ConstructorConversion:
      case clang::CK_AddressSpaceConversion: break;
      default: refuse({address_cast, type.getAsString()});
    }
    if (handle.is_pointer || cast.isGLValue()) go_on(handle, cast, handle.is_pointer);
  }

  void view_as(clang::QualType type, Handle& handle) {
    const std::int64_t bytes = size_of(type);
    if (type->isVoidType() || (bytes != 0 && bytes <= handle.bytes)) return;
    if (bytes == 0 || bytes > kWidestVector || ast_.getTypeAlignInChars(type).getQuantity() != bytes)
      refuse(Refusal{unaligned_view, type.getAsString()});
    else
      use_.whole_bytes = std::max(use_.whole_bytes, bytes);
    handle.bytes = bytes;
  }

  void follow_member(Handle handle, const clang::MemberExpr& member) {
    if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(member.getMemberDecl())) {
      const auto* call = llvm::cast<clang::Expr>(code_.parent_of({&member, handle.at.function}));
      use_.steps.push_back({call, handle.at.function});
      enter(handle, *call, *method, nullptr);
    } else if (!member.getMemberDecl()->getType()->isReferenceType()) {
      handle.bytes = size_of(member.getType());
      go_on(handle, member, false);
    }
  }

  void follow_call(const Handle& handle, const clang::Expr& expression) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
    const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&expression);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : construction->getConstructor();
    if (callee == nullptr) {
      refuse({unknown_callee});
      return;
    }
    const llvm::ArrayRef<const clang::Expr*> arguments =
        call != nullptr ? llvm::ArrayRef(call->getArgs(), call->getNumArgs())
                        : llvm::ArrayRef(construction->getArgs(), construction->getNumArgs());
    std::ptrdiff_t position = llvm::find(arguments, handle.at.expression) - arguments.begin();
    if (llvm::isa<clang::CXXOperatorCallExpr>(expression) && llvm::isa<clang::CXXMethodDecl>(callee)) --position;
    if (callee->hasBody()) callee = callee->getDefinition();
    if (std::cmp_greater_equal(position, callee->getNumParams())) {
      refuse({variadic_argument, callee->getNameAsString()});
    } else {
      enter(handle, expression, *callee, position < 0 ? nullptr : callee->getParamDecl(position));
    }
  }

  /// Without a parameter, the element is the callee's `this`.
  void enter(Handle handle, const clang::Expr& call, const clang::FunctionDecl& callee,
             const clang::VarDecl* parameter) {
    const std::string name = callee.getNameAsString();
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&callee);
    const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&callee);
    if (constructor != nullptr && constructor->isInheritingConstructor()) {
      refuse({kept_in_object});
    } else if (callee.isTrivial() || callee.isDefaulted()) {
      if (parameter == nullptr && call.isGLValue()) go_on(handle, call, false);
    } else if (callee.getBuiltinID() != 0 && callee.isInStdNamespace()) {  // std::move and its kin
      go_on(handle, call, call.getType()->isPointerType());
    } else if (callee.getBuiltinID() != 0 && (llvm::StringRef(name).contains("atom") || name.starts_with("__sync_"))) {
      return;
    } else if (!callee.hasBody() || handle.calls.size() == kDeepestCalls ||
               (method != nullptr && method->isVirtual())) {
      refuse({opaque_callee, name});
    } else {
      const bool is_outermost = handle.calls.empty();
      handle.calls.push_back({&call, handle.at.function});
      if (parameter != nullptr) {
        follow_variable(handle, *parameter);
      } else {
        follow_mentions(handle, code_.mentions_of(callee, true), true);
      }
      if (is_outermost && use_.refusal) use_.refusal = Refusal{callee_reaches_further, name};
    }
  }

  void follow_mentions(Handle handle, const std::vector<Mention>& mentions, bool is_pointer) {
    for (const Mention& mention : mentions) {
      handle.at.function = mention.function;
      const clang::Stmt* parent = code_.parent_of(mention);
      if (parent == nullptr || !is_plain_capture({mention}, *parent)) go_on(handle, *mention.expression, is_pointer);
    }
  }

  void follow_variable(const Handle& handle, const clang::VarDecl& variable) {
    use_.aliases.push_back(&variable);
    if (!variable.hasLocalStorage() || llvm::isa<clang::DecompositionDecl>(variable) ||
        variable.getType()->isReferenceType() == handle.is_pointer) {
      refuse({address_stored, variable.getNameAsString()});
    } else if (has_uncompiled_use(variable)) {
      refuse({alias_in_inactive_code, variable.getNameAsString()});
    } else if (!handle.is_pointer) {
      follow_mentions(handle, code_.mentions_of(variable), false);
    } else {
      for (const Mention& mention : code_.mentions_of(variable)) follow_pointer_variable(handle, mention);
    }
  }

  void follow_pointer_variable(Handle handle, Mention mention) {
    const clang::Stmt* parent = code_.parent_of(mention);
    while (llvm::isa_and_present<clang::ParenExpr>(parent)) {
      mention.expression = llvm::cast<clang::Expr>(parent);
      parent = code_.parent_of(mention);
    }
    const auto* read = llvm::dyn_cast_if_present<clang::ImplicitCastExpr>(parent);
    if (read != nullptr && read->getCastKind() == clang::CK_LValueToRValue) {
      handle.at = {read, mention.function};
      const clang::Stmt* user = code_.parent_of(handle.at);
      if (user == nullptr || !is_plain_capture(handle, *user)) follow(handle);
    } else if (parent == nullptr || !is_plain_capture({mention}, *parent)) {
      refuse({pointer_changes});
    }
  }

  void follow_statement(const Handle& handle, const clang::Stmt& statement) {
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        if (variable != nullptr && variable->getInit() == handle.at.expression) follow_variable(handle, *variable);
      }
    } else if (llvm::isa<clang::ReturnStmt>(statement)) {
      follow_return(handle);
    } else if (llvm::isa<clang::AsmStmt>(statement) && handle.is_pointer) {
      refuse({address_in_assembly});
    } else if (llvm::isa<clang::CompoundStmt>(statement) && handle.is_pointer) {
      refuse({address_used});  // It may be the value of a statement expression.
    }
  }

  void follow_return(Handle handle) {
    const clang::FunctionDecl* function = handle.at.function;
    const auto callee_of = [](const clang::Stmt* statement) {
      const auto* call = llvm::dyn_cast_if_present<clang::CallExpr>(statement);
      const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
      return callee != nullptr ? callee->getDefinition() : nullptr;
    };
    if (!handle.calls.empty() && callee_of(handle.calls.back().expression) == function) {
      handle.at = handle.calls.back();
      handle.calls.pop_back();
      follow(handle);
      return;
    }
    for (Mention use : code_.mentions_of(*function)) {
      const clang::Stmt* call = code_.parent_of(use);
      if (llvm::isa_and_present<clang::ImplicitCastExpr>(call))
        call = code_.parent_of({llvm::cast<clang::Expr>(call), use.function});
      if (callee_of(call) != function) {
        refuse({returned_indirectly, function->getNameAsString()});
        return;
      }
      handle.at = {llvm::cast<clang::Expr>(call), use.function};
      follow(handle);
    }
  }

  const ReachableCode& code_;
  const clang::ASTContext& ast_;
  ElementUse use_;
  std::set<std::tuple<std::vector<const clang::Expr*>, bool, std::int64_t>> seen_;
};

}  // namespace

ElementUse follow_element(const ReachableCode& code, const ReachableCode::Mention& element) {
  return Follower(code, element.function->getASTContext()).follow_all(element);
}

}  // namespace lds
