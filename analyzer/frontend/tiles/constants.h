#pragma once

#include <map>

#include "analyzer/frontend/tiles/kernel_code.h"

namespace lds {

/// An integer that has a name, with the place where its value is written.
struct Constant {
  enum class Kind : std::uint8_t { macro, variable, template_argument, kernel_argument };

  Kind kind = Kind::macro;
  std::string name;
  clang::SourceRange definition;
  Precedence precedence = Precedence::operand;
  std::int64_t value = 0;
  const clang::Decl* declaration = nullptr;  ///< Of a variable.
  const clang::Expr* instance = nullptr;     ///< The name with its template arguments, of which it is one.
};

/// Works out what the integers in a kernel would be if one constant had another value. Clang cannot, as it has put the
/// values of macros and of template parameters in their places.
class Constants {
 public:
  using Mention = KernelCode::Mention;

  explicit Constants(const KernelCode& code) : code_(code) {}

  /// Those of which the expression is just the name. Macros that stand for one another give several, the outermost
  /// first.
  std::vector<const Constant*> named_by(const clang::Expr& expression);

  /// The expression that defines what a name stands for, if that never changes.
  std::optional<Mention> behind(const clang::Expr& name) const;

  /// None if it is no constant in this launch. `changed` is taken to be larger by `step`.
  std::optional<std::int64_t> value_of(const clang::Expr& expression, const Constant* changed = nullptr,
                                       std::int64_t step = 0);

  /// All that have been met.
  const std::map<clang::SourceLocation, Constant>& all() const { return constants_; }

 private:
  struct TemplateArgument {
    Mention value;
    const clang::Expr* instance = nullptr;
  };

  std::optional<TemplateArgument> argument_behind(const clang::SubstNonTypeTemplateParmExpr& parameter) const;
  std::optional<std::int64_t> compute(const clang::Expr& expression, const Constant* changed, std::int64_t step);
  std::optional<Constant> describe_name(const clang::Expr& name) const;

  const KernelCode& code_;
  std::map<clang::SourceLocation, Constant> constants_;
  unsigned depth_ = 0;
};

/// The template arguments that follow the name of a function.
llvm::ArrayRef<clang::TemplateArgumentLoc> written_arguments_of(const clang::Expr& name);

/// Without the casts and the like that the source does not spell. Unlike IgnoreImpCasts, it stops at a template
/// parameter.
const clang::Expr& as_spelt(const clang::Expr& expression);

}  // namespace lds
