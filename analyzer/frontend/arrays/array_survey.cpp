#include "analyzer/frontend/arrays/array_survey.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include <bit>

#include "analyzer/frontend/arrays/array_text.h"
#include "analyzer/frontend/arrays/escape_analysis.h"
#include "analyzer/frontend/arrays/inactive_code.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {
namespace {

using enum Refusal::Kind;

ArrayShape shape_of(const clang::VarDecl& variable) {
  const clang::ASTContext& ast = variable.getASTContext();
  ArrayShape shape;
  clang::QualType type = variable.getType();
  while (const clang::ArrayType* array = ast.getAsArrayType(type)) {
    const auto* sized = llvm::dyn_cast<clang::ConstantArrayType>(array);
    shape.extents.push_back(sized != nullptr ? sized->getSExtSize() : 0);
    type = array->getElementType();
  }
  shape.element_bytes = std::max<std::int64_t>(ast.getTypeSizeInChars(type).getQuantity(), 1);
  if (shape.extents.empty()) {  // A struct, which is taken as so many words.
    const std::int64_t unit = std::min<std::int64_t>(shape.element_bytes, kBankBytes);
    return {unit, {shape.element_bytes / unit}};
  }
  shape.has_fields = type->isRecordType() && std::cmp_greater(shape.element_bytes, kBankBytes);
  if (shape.is_flat()) return shape;
  const clang::BinaryOperator* sum = sum_in_extent(variable);
  const auto round = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(shape.row())));
  shape.padding = shape.row() - (sum != nullptr ? sum->getLHS()->EvaluateKnownConstInt(ast).getExtValue() : round);
  return shape;
}

bool has_generic_type(const clang::VarDecl& array, const clang::FunctionDecl& instance) {
  bool is_fixed = false;
  for (const clang::Decl* declaration : instance.getTemplateInstantiationPattern()->decls()) {
    const auto* written = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (written != nullptr && written->getLocation() == array.getLocation())
      is_fixed = !written->getType()->getBaseElementTypeUnsafe()->isDependentType();
  }
  return !is_fixed;
}

class Surveyor {
 public:
  Surveyor(const ReachableCode& code, const clang::VarDecl& array, const UserText& text)
      : code_(code), array_(array), text_(text), ast_(array.getASTContext()), sources_(ast_.getSourceManager()) {}

  ArraySurvey survey() {
    const clang::SourceLocation name = sources_.getFileLoc(array_.getLocation());
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(array_.getLexicalDeclContext());
    const bool is_in_header = is_header(sources_.getFilename(name)) || !sources_.isWrittenInMainFile(name);
    const std::optional<Extent> extent = extent_of(array_, text_);
    source_ = {
        .name = array_.getNameAsString(),
        .file = real_path(sources_.getFilename(name).str()),
        .location = location_of(sources_, name),
        .excerpt = excerpt_of(sources_, ast_.getLangOpts(), name),
        .extent = extent.value_or(Extent()),
        .statement = statement_of(array_),
        .is_generic = is_in_header && function != nullptr && function->getTemplateInstantiationPattern() != nullptr};
    if (array_.hasExternalStorage() || shape_.elements() == 0) refuse({dynamic_size});
    if (sources_.isInSystemHeader(name)) {
      refuse({library_array});
    } else if (!array_.getType()->isArrayType()) {
      refuse({struct_variable});
    } else if (!extent || text_.tokens_in(array_.getLocation()).empty()) {
      refuse({declared_indirectly});
    } else if (function == nullptr && is_in_header) {
      refuse({global_in_header});
    } else {
      const Namings namings = tokens_naming(array_, text_);
      source_.mentions = namings.positions;
      if (!namings.ambiguous_macro.empty()) refuse({ambiguous_macro, namings.ambiguous_macro});
      understand(array_.getLocation());
      account_for_namesakes(function);
      llvm::SetVector<const clang::FunctionDecl*> users;
      for (const ReachableCode::Mention& mention : code_.mentions_of(array_)) {
        account_for(mention);
        users.insert(mention.function);
      }
      source_.first_function = start_of_first(users.getArrayRef(), text_);
      source_.has_literal_extents =
          llvm::none_of(text_.tokens_in({name, array_.getEndLoc()}),
                        [&](const TextToken& token) { return token.is_identifier() && token.location != name; });
      // An edit that keeps the widest vector whole in a fixed type does so in every instance.
      if (source_.is_generic && source_.whole_bytes > 1 &&
          (source_.whole_bytes < kWidestVector || has_generic_type(array_, *function)))
        refuse({generic_vector_view});
    }
    if (!may_have_padding()) shape_.padding = 0;
    return {source_, shape_, elements_, constant_overrun_};
  }

 private:
  void refuse(const Refusal& why) { source_.refuse(why); }

  void refuse_use(Refusal why, unsigned line) {
    why.line = line;
    refuse(why);
  }

  /// Only what is plainly written as padding may be dropped. A named pitch may have another value in another build, a
  /// square has no padding, and code that a constant turns off may use the row's end.
  bool may_have_padding() const {
    const bool is_square = llvm::count(shape_.extents, shape_.row()) > 1;
    return (source_.extent.first_addend_end != 0 || source_.extent.is_literal) && !is_square &&
           llvm::none_of(code_.mentions_of(array_), [&](const auto& mention) { return is_switched(mention); });
  }

  bool is_switched(const ReachableCode::Mention& mention) const {
    bool found = false;
    for_each_statement(mention.function->getBody(), [&](const clang::Stmt& statement) {
      const auto* branch = llvm::dyn_cast<clang::IfStmt>(&statement);
      const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&statement);
      const clang::Expr* condition = branch != nullptr ? branch->getCond() : nullptr;
      if (choice != nullptr) condition = choice->getCond();
      bool value = false;
      if (condition == nullptr || condition->isValueDependent() || !condition->EvaluateAsBooleanCondition(value, ast_))
        return;
      for_each_statement(&statement, [&](const clang::Stmt& inner) { found |= &inner == mention.expression; });
    });
    return found;
  }

  /// Also the macros that it came through.
  void understand(clang::SourceLocation location) {
    for (const clang::SourceLocation at : {sources_.getFileLoc(location), sources_.getExpansionLoc(location)}) {
      if (const std::optional<PhysicalLocation> position = physical_location_beside(array_, at))
        source_.understood.insert(*position);
    }
  }

  /// Other variables of the same name, in inner scopes.
  void account_for_namesakes(const clang::FunctionDecl* function) {
    for_each_statement(function != nullptr ? function->getBody() : nullptr, [&](const clang::Stmt& statement) {
      const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&statement);
      const clang::ValueDecl* named = reference != nullptr ? reference->getDecl() : nullptr;
      if (named == nullptr || named == &array_ || named->getDeclName() != array_.getDeclName()) return;
      understand(reference->getLocation());
      understand(named->getLocation());
    });
  }

  /// The subscript that follows an array or a row. Null if it is used in another way.
  const clang::ArraySubscriptExpr* subscript_after(ReachableCode::Mention& part) const {
    const clang::Stmt* parent = code_.parent_of(part);
    while (llvm::isa_and_present<clang::ParenExpr, clang::ImplicitCastExpr>(parent)) {
      part.expression = llvm::cast<clang::Expr>(parent);
      parent = code_.parent_of(part);
    }
    const auto* subscript = llvm::dyn_cast_if_present<clang::ArraySubscriptExpr>(parent);
    return subscript != nullptr && subscript->getBase() == part.expression ? subscript : nullptr;
  }

  Refusal other_use(const ReachableCode::Mention& part) const {
    const clang::Stmt* parent = code_.parent_of(part);
    if (llvm::isa_and_present<clang::UnaryExprOrTypeTraitExpr>(parent)) return Refusal{size_taken};
    if (llvm::isa_and_present<clang::ExplicitCastExpr>(parent)) return Refusal{cast_to_view};
    const auto* call = llvm::dyn_cast_if_present<clang::CallExpr>(parent);
    if (call != nullptr && call->getDirectCallee() != nullptr)
      return Refusal{escapes_to_callee, call->getDirectCallee()->getNameAsString()};
    return Refusal{escapes};
  }

  void account_for(const ReachableCode::Mention& mention) {
    const std::size_t rank = shape_.extents.size();
    const clang::Expr& name = *mention.expression;
    const unsigned line = location_of(sources_, name.getExprLoc()).line;
    const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&name);
    understand(reference != nullptr ? reference->getLocation() : name.getExprLoc());
    std::vector<const clang::ArraySubscriptExpr*> steps;
    ReachableCode::Mention part = mention;
    while (steps.size() < rank) {
      const clang::ArraySubscriptExpr* step = subscript_after(part);
      if (step == nullptr) {
        refuse_use(other_use(part), line);
        source_.index_refusal = source_.refusal;
        return;
      }
      steps.push_back(step);
      part.expression = step;
    }
    const ElementUse use = follow_element(code_, part);
    elements_.push_back({part, use});
    check_constant_indices(steps);
    if (use.refusal) refuse_use(*use.refusal, line);
    source_.whole_bytes = std::max(source_.whole_bytes, use.whole_bytes);
    if (use.whole_bytes == 1) source_.element_lines.insert(line);
    if (rank > 1 && constant_in(*steps[rank - 2]) == 0 && !constant_in(*steps.back())) source_.first_row_line = line;

    if (const std::optional<Subscript> subscript = subscript_of(array_, name, steps, text_)) {
      source_.add_subscript(*subscript);
    } else if (!source_.index_refusal) {
      const bool is_in_macro = name.getExprLoc().isMacroID() || steps.back()->getRBracketLoc().isMacroID();
      source_.index_refusal = Refusal{.kind = is_in_macro ? indexed_by_macro : unusual_subscript, .line = line};
    }
  }

  /// Clang folds a subscript whose indices are all constant, so the proof of the rows does not see it.
  void check_constant_indices(llvm::ArrayRef<const clang::ArraySubscriptExpr*> steps) {
    for (const auto& [step, extent] : llvm::drop_begin(llvm::zip_equal(steps, shape_.extents))) {
      const std::int64_t index = constant_in(*step).value_or(0);
      if (index < 0 || index >= extent) constant_overrun_ = location_of(sources_, step->getExprLoc());
      if (step == steps.back() && index >= extent - shape_.padding) shape_.padding = 0;
    }
  }

  std::optional<std::int64_t> constant_in(const clang::ArraySubscriptExpr& subscript) const {
    clang::Expr::EvalResult index;
    return subscript.getIdx()->EvaluateAsInt(index, ast_, clang::Expr::SE_AllowSideEffects)
               ? std::optional(index.Val.getInt().getExtValue())
               : std::nullopt;
  }

  const ReachableCode& code_;
  const clang::VarDecl& array_;
  const UserText& text_;
  const clang::ASTContext& ast_;
  const clang::SourceManager& sources_;
  ArrayShape shape_ = shape_of(array_);
  ArraySource source_;
  std::vector<ArraySurvey::Element> elements_;
  std::optional<Location> constant_overrun_;
};

}  // namespace

ArraySurvey survey_array(const clang::VarDecl& array, const ReachableCode& code, const UserText& text) {
  return Surveyor(code, array, text).survey();
}

}  // namespace lds
