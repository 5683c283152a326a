#include "analyzer/frontend/sites/source_access.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/parse/parsed_file.h"
#include "analyzer/frontend/sites/index_formula.h"

namespace lds {
namespace {

/// The variable or field that an access starts from.
const clang::ValueDecl* root_of(const clang::Expr* expression) {
  expression = expression->IgnoreParenCasts();
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(expression)) {
    return llvm::dyn_cast<clang::VarDecl>(reference->getDecl());
  }
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(expression)) return root_of(element->getBase());
  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression)) return root_of(unary->getSubExpr());
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression)) {
    return member->getType()->isPointerType() ? member->getMemberDecl() : root_of(member->getBase());
  }
  const auto* sum = llvm::dyn_cast<clang::BinaryOperator>(expression);
  if (sum == nullptr || !sum->getType()->isPointerType()) return nullptr;
  return root_of(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
}

/// Strips what stands between an operand and the memory that it names.
const clang::Expr* memory_named_by(const clang::Expr* operand) {
  operand = operand->IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
  const auto* address = llvm::dyn_cast<clang::UnaryOperator>(operand);
  return address != nullptr && address->getOpcode() == clang::UO_AddrOf ? address->getSubExpr()->IgnoreParens()
                                                                        : operand;
}

// How well an operand fits an instruction is the sum of these. The right array outweighs all the rest. A call that
// gives a plain value may make the access within itself, so it ranks just below an operand that plainly names memory.
constexpr int kNamesTheArray = 8;
constexpr int kNamesMemory = 4;
constexpr int kIsCall = 3;
constexpr int kHasTheDirection = 2;

/// An instruction's location is that of an operator, a call or the access itself, and in a macro that of several.
class AccessFinder {
 public:
  AccessFinder(const ParsedFile& parsed, const Location& point, const AccessSite& site)
      : parsed_(parsed), sources_(parsed.ast().getSourceManager()), point_(point), site_(site) {}

  void search(const clang::Stmt* statement) {
    if (statement == nullptr) return;
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        if (variable != nullptr && variable->hasInit() && is_here(variable->getLocation())) {
          consider(variable->getInit(), false);
        }
      }
    } else if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(statement)) {
      if (exit->getRetValue() != nullptr && is_here(exit->getReturnLoc())) consider(exit->getRetValue(), false);
    } else if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
      if (is_here(expression->getExprLoc())) consider_operands(*expression);
    }
    for (const clang::Stmt* child : statement->children()) search(child);
  }

  const clang::Expr* best() const { return best_; }

 private:
  bool is_here(clang::SourceLocation location) const { return stands_at(sources_, location, point_); }

  void consider_operands(const clang::Expr& expression) {
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&expression);
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression); binary && binary->isAssignmentOp()) {
      consider(binary->getLHS(), site_.writes || !binary->isCompoundAssignmentOp());
      consider(binary->getRHS(), false);
    } else if (unary != nullptr && unary->isIncrementDecrementOp()) {
      consider(unary->getSubExpr(), site_.writes);
    } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression)) {
      for (const clang::Expr* argument : call->arguments()) consider(argument, argument == call->getArg(0));
      consider(call, false);
    } else if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&expression)) {
      for (const clang::Expr* argument : construction->arguments()) consider(argument, false);
    } else {
      consider(&expression, false);
    }
  }

  void consider(const clang::Expr* operand, bool is_written) {
    operand = memory_named_by(operand);
    if (operand->hasPlaceholderType()) return;  // `threadIdx.x` is a property, and no memory.
    const clang::ValueDecl* root = root_of(operand);
    const bool names_array = root != nullptr && site_.array && parsed_.id_of(*root) == site_.array;
    const bool is_plain_name = llvm::isa<clang::DeclRefExpr>(operand);
    const bool names_memory = is_plain_name ? names_array || (root != nullptr && root->getType()->isReferenceType())
                                            : operand->isGLValue() || operand->getType()->isPointerType();
    const int score = (names_array ? kNamesTheArray : 0) + (names_memory ? kNamesMemory : 0) +
                      (is_written == site_.writes ? kHasTheDirection : 0) +
                      (llvm::isa<clang::CallExpr>(operand) && !names_memory ? kIsCall : 0);
    if (score > best_score_) {
      best_score_ = score;
      best_ = operand;
    }
  }

  const ParsedFile& parsed_;
  const clang::SourceManager& sources_;
  const Location& point_;
  const AccessSite& site_;
  const clang::Expr* best_ = nullptr;
  int best_score_ = -1;
};

}  // namespace

bool stands_at(const clang::SourceManager& sources, clang::SourceLocation location, const Location& point) {
  const auto fits = [&](clang::SourceLocation at) {
    const clang::PresumedLoc presumed = sources.getPresumedLoc(at);
    return presumed.isValid() && presumed.getLine() == point.line && presumed.getColumn() == point.column;
  };
  return fits(sources.getFileLoc(location)) || (location.isMacroID() && fits(sources.getExpansionLoc(location)));
}

const clang::Expr* find_accessed_memory(const ParsedFile& parsed, const clang::FunctionDecl& function,
                                        const Location& point, const AccessSite& site) {
  AccessFinder finder(parsed, point, site);
  finder.search(function.getBody());
  return finder.best();
}

SourceAccess find_source_access(const ParsedFile& parsed, const clang::FunctionDecl& function, const Location& point,
                                const AccessSite& site) {
  const clang::ASTContext& context = function.getASTContext();
  const clang::SourceManager& sources = context.getSourceManager();
  SourceAccess access{.array = site.array_name, .array_id = site.array};
  clang::SourceRange range;
  if (const clang::Expr* expression = find_accessed_memory(parsed, function, point, site)) {
    range = expression->getSourceRange();
    const clang::ValueDecl* root = root_of(expression);
    if (root != nullptr && !site.array) {
      access.array = root->getNameAsString();
      access.array_id = parsed.id_of(*root);
    }
    if (expression->isGLValue() && !expression->getType()->isIncompleteType() && !expression->isTypeDependent())
      access.bytes = context.getTypeSizeInChars(expression->getType()).getQuantity();
    access.formula = index_formula(context, *expression);
  } else {
    const clang::SourceLocation head = sources.getFileLoc(function.getLocation());
    range = point.line == 0 ? head
                            : sources.translateLineCol(sources.getFileID(head), point.line, std::max(point.column, 1U));
  }
  access.location = location_of(sources, range.getBegin());
  access.excerpt = excerpt_of(sources, context.getLangOpts(), range);
  return access;
}

}  // namespace lds
