#include "analyzer/frontend/host/host_program.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/DenseMap.h>

#include <map>

namespace lds {
namespace {

void collect_changed(const clang::Stmt* statement, bool only_read, VariableSet& changed,
                     const clang::Stmt* except = nullptr) {
  if (statement == nullptr || statement == except) return;
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement)) {
    if (!only_read) changed.insert(llvm::cast<clang::ValueDecl>(reference->getDecl()->getCanonicalDecl()));
  } else if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(statement)) {
    collect_changed(lambda->getBody(), false, changed, except);  // A capture alone changes nothing.
  } else {
    const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(statement);
    const bool reads = cast != nullptr && (cast->getCastKind() == clang::CK_LValueToRValue ||
                                           (cast->isGLValue() && cast->getType().isConstQualified()));
    const bool passes_on = only_read && llvm::isa<clang::MemberExpr, clang::ParenExpr>(statement);
    for (const clang::Stmt* child : statement->children()) collect_changed(child, reads || passes_on, changed, except);
  }
}

class Surveyor : public clang::DynamicRecursiveASTVisitor {
 public:
  Surveyor(const clang::SourceManager& sources, std::set<std::string> wanted_externals) : sources_(sources) {
    program_.wanted_externals = std::move(wanted_externals);
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(clang::Decl* declaration) override {
    if (declaration == nullptr || sources_.isInSystemHeader(declaration->getLocation())) return true;
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    // An instance that does not compile is left with no body.
    const bool has_failed =
        function->isInvalidDecl() && function->isTemplateInstantiation() && function->hasAttr<clang::CUDAGlobalAttr>();
    if (!function->doesThisDeclarationHaveABody() && !has_failed) return true;
    const auto* device = function->getAttr<clang::CUDADeviceAttr>();
    if (device != nullptr && !device->isImplicit() && !function->isCXXInstanceMember())
      program_.device_functions.push_back(function);
    if (function->hasAttr<clang::CUDAGlobalAttr>()) {
      if (function->isDependentContext()) {
        program_.kernel_templates.push_back(function);
      } else {
        program_.kernels.insert(function);
      }
    } else if (!function->isDependentContext()) {
      program_.has_main |= function->isMain();
      collect_changed(function->getBody(), false, program_.changed);
      collect_calls(function, function->getBody());
    }
    return true;
  }

  bool VisitCXXConstructorDecl(clang::CXXConstructorDecl* constructor) override {
    for (const clang::CXXCtorInitializer* initialiser : constructor->inits())
      survey_initialiser(initialiser->getInit());
    return true;
  }

  bool VisitFieldDecl(clang::FieldDecl* field) override {
    survey_initialiser(field->getInClassInitializer());
    return true;
  }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    if (variable->isFileVarDecl()) survey_initialiser(variable->getInit());
    const auto* function = llvm::dyn_cast_if_present<clang::FunctionDecl>(variable->getParentFunctionOrMethod(true));
    // A function that only hands out the launch's shared memory has nothing to analyse.
    const bool is_accessor =
        function != nullptr && variable->hasExternalStorage() && function->getReturnType()->isPointerOrReferenceType();
    if (variable->hasAttr<clang::CUDASharedAttr>() && function != nullptr && !is_accessor &&
        !function->hasAttr<clang::CUDAGlobalAttr>()) {
      // A template's instances share its location.
      auto& [first, used] = sharing_functions_.try_emplace(variable->getLocation(), function, false).first->second;
      used |= function->isUsed();
    }
    return true;
  }

  HostProgram finish() {
    for (const auto& [function, used] : llvm::make_second_range(sharing_functions_)) {
      if (!used) program_.unused_device_functions.push_back(function);
    }
    for (std::size_t i = 0; i < program_.launchers.size(); ++i) {
      for (const clang::FunctionDecl* caller : callers_.lookup(program_.launchers[i]))
        program_.launchers.insert(caller);
    }
    return std::move(program_);
  }

 private:
  void collect_calls(const clang::FunctionDecl* function, const clang::Stmt* statement) {
    if (statement == nullptr || llvm::isa<clang::LambdaExpr>(statement)) return;
    if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement)) {
      const auto* named = llvm::dyn_cast<clang::FunctionDecl>(reference->getDecl());
      if (named != nullptr && named->getDefinition() != nullptr) program_.address_taken.insert(named->getDefinition());
    }
    const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (call != nullptr && function != nullptr) {
      if (llvm::isa<clang::CUDAKernelCallExpr>(call) || is_launch_by_api(*call) ||
          (callee != nullptr && program_.is_wanted_external(*callee))) {
        program_.launchers.insert(function);
      } else if (callee != nullptr && callee->getDefinition() != nullptr) {
        program_.called.insert(callee->getDefinition());
        callers_[callee->getDefinition()].push_back(function);
      }
    }
    for (const clang::Stmt* child : statement->children()) {
      const bool names_callee =
          callee != nullptr && child == call->getCallee() && !llvm::isa<clang::CXXMemberCallExpr>(call);
      if (!names_callee) collect_calls(function, child);
    }
  }

  /// Code outside any function's body.
  void survey_initialiser(const clang::Expr* initialiser) {
    collect_changed(initialiser, false, program_.changed);
    collect_calls(nullptr, initialiser);
  }

  const clang::SourceManager& sources_;
  HostProgram program_;
  std::map<clang::SourceLocation, std::pair<const clang::FunctionDecl*, bool>> sharing_functions_;
  llvm::DenseMap<const clang::FunctionDecl*, std::vector<const clang::FunctionDecl*>> callers_;
};

}  // namespace

VariableSet variables_changed_by(const clang::Stmt* statement, const clang::Stmt* except) {
  VariableSet changed;
  collect_changed(statement, false, changed, except);
  return changed;
}

bool is_launch_by_api(const clang::CallExpr& call) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  llvm::StringRef name = callee != nullptr && callee->getIdentifier() != nullptr ? callee->getName() : "";
  return (name.consume_front("cuda") || name.consume_front("hip")) &&
         (name == "LaunchKernel" || name == "LaunchCooperativeKernel") && call.getNumArgs() >= 3;
}

HostProgram HostProgram::survey(clang::ASTContext& context, std::set<std::string> wanted_externals) {
  Surveyor surveyor(context.getSourceManager(), std::move(wanted_externals));
  surveyor.TraverseAST(context);
  return surveyor.finish();
}

bool HostProgram::is_constant(const clang::VarDecl& variable) const {
  if (llvm::isa<clang::ParmVarDecl>(variable) || variable.getType()->isReferenceType()) return false;
  const clang::CXXRecordDecl* record = variable.getType()->getAsCXXRecordDecl();
  if (record != nullptr && record->hasDefinition() && record->hasMutableFields()) return false;
  if (variable.getType().isConstQualified()) return true;
  // Another file may set a variable of a library; a file with main is taken as the whole program.
  return !changed.contains(variable.getCanonicalDecl()) && (has_main || !variable.isExternallyVisible());
}

}  // namespace lds
