#include "analyzer/frontend/tiles/tile_flow.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>

#include "analyzer/frontend/arrays/inactive_code.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/sites/address_inputs.h"

namespace lds {
namespace {

using Mention = KernelCode::Mention;

constexpr std::size_t kMostSteps = 50'000;
constexpr std::size_t kDeepestCalls = 8;

/// What an expression is to the array.
enum class Role : std::uint8_t {
  object,   ///< It is the array, or a part of it.
  address,  ///< It is a pointer or an integer that leads into it.
  holder,   ///< It is a variable that has such an address.
  view,     ///< It is an object of a library that has one, such as a tensor.
};

/// An expression, with the way that the address has come to it.
struct Trail {
  Mention at;
  Role role = Role::object;
  std::size_t tile = 0;
  std::vector<std::size_t> displacements;
  std::set<std::size_t> extents;      ///< The row lengths that the types on the way declare.
  std::set<std::size_t> row_lengths;  ///< Those by which a row has been chosen.
  std::vector<Mention> calls;

  Trail moved_to(const clang::Stmt& next, Role new_role) const {
    Trail trail = *this;
    trail.at.expression = llvm::cast<clang::Expr>(&next);
    trail.role = new_role;
    return trail;
  }
};

const clang::Expr* last_extent_in(const clang::TypeSourceInfo* type) {
  const clang::Expr* extent = nullptr;
  for (clang::TypeLoc part = type != nullptr ? type->getTypeLoc() : clang::TypeLoc(); !part.isNull();
       part = part.getNextTypeLoc()) {
    if (const auto brackets = part.getAs<clang::ArrayTypeLoc>()) extent = brackets.getSizeExpr();
    if (const auto alias = part.getAs<clang::TypedefTypeLoc>()) {
      if (const clang::Expr* inner = last_extent_in(alias.getDecl()->getTypeSourceInfo())) return inner;
    }
  }
  return extent;
}

/// Whether it is an array of arrays, or a pointer to an array.
bool has_rows(clang::QualType type) {
  type = type.getNonReferenceType();
  if (type->isPointerType()) return type->getPointeeType()->isArrayType();
  return type->isArrayType() && type->getAsArrayTypeUnsafe()->getElementType()->isArrayType();
}

class Follower {
 public:
  Follower(const KernelCode& code, const clang::VarDecl& array) : code_(code), array_(array) {}

  TileFlow follow_all() {
    flow_.tiles.push_back({&array_});
    hold(array_, {}, Role::object);
    while (!waiting_.empty() && seen_.size() < kMostSteps) {
      const Trail trail = std::move(waiting_.back());
      waiting_.pop_back();
      follow(trail);
    }
    for (const Trail& trail : waiting_) lose(trail);
    return std::move(flow_);
  }

 private:
  void go_on(Trail trail) {
    std::vector<const clang::Expr*> path = {trail.at.expression};
    for (const Mention& call : trail.calls) path.push_back(call.expression);
    if (seen_.emplace(std::move(path), trail.role, trail.tile, trail.displacements).second)
      waiting_.push_back(std::move(trail));
  }

  void lose(const Trail& trail, Refusal why = {Refusal::Kind::address_lost}) {
    why.line = location_of(array_.getASTContext().getSourceManager(), trail.at.expression->getExprLoc()).line;
    if (!flow_.tiles[trail.tile].refusal) flow_.tiles[trail.tile].refusal = std::move(why);
  }

  void note_use(const Trail& trail, const clang::Stmt& access) {
    TileFlow::Use use{
        trail.tile, trail.displacements, trail.row_lengths, {access.getBeginLoc()}, trail.role == Role::view};
    for (const Mention& call : trail.calls) use.places.push_back(call.expression->getBeginLoc());
    flow_.uses.push_back(std::move(use));
  }

  std::size_t add_row_length(const Mention& length, std::size_t tile, std::int64_t unit) {
    const auto known = llvm::find_if(flow_.row_lengths, [&](const auto& each) {
      return each.length.expression == length.expression && each.tile == tile;
    });
    if (known != flow_.row_lengths.end()) return known - flow_.row_lengths.begin();
    flow_.row_lengths.push_back({length, tile, unit});
    return flow_.row_lengths.size() - 1;
  }

  void note_extent(clang::QualType type, const clang::Expr* extent, const clang::FunctionDecl* function, Trail& trail) {
    if (extent == nullptr || !has_rows(type)) return;
    const clang::Type* element = type.getNonReferenceType()->getPointeeOrArrayElementType()->getBaseElementTypeUnsafe();
    trail.extents.insert(add_row_length({extent, function}, trail.tile, code_.size_of({element, 0})));
  }

  /// The terms belong to `whole`, which has the address that they lead to.
  void displace(Trail& trail, const clang::Expr& whole, TileFlow::Displacement displacement) {
    const clang::ASTContext& ast = array_.getASTContext();
    clang::Expr::EvalResult zero;
    const clang::Expr* first = displacement.terms.front().expression;
    if (displacement.terms.size() == 1 && llvm::isa<clang::IntegerLiteral>(first->IgnoreParenImpCasts()) &&
        first->EvaluateAsInt(zero, ast) && zero.Val.getInt() == 0)
      return;
    const auto [entry, is_new] = numbers_.try_emplace(&whole, flow_.displacements.size());
    if (displacement.selects_row) trail.row_lengths.insert(trail.extents.begin(), trail.extents.end());
    if (!llvm::is_contained(trail.displacements, entry->second)) trail.displacements.push_back(entry->second);
    if (!is_new) return;
    AddressInputs inputs;
    for (const Mention& term : displacement.terms) inputs.join(tracer_.inputs_of(term.expression, *term.function));
    displacement.varies = inputs.differs_by_lane || (!inputs.given.empty() && trail.at.function != &code_.kernel());
    displacement.is_fixed = !displacement.varies && !inputs.has_counter;
    flow_.displacements.push_back(std::move(displacement));
  }

  /// The address gets a name of its own, if it is still the same for the whole kernel.
  void start_tile(const clang::ValueDecl& name, Trail& trail) {
    if (!llvm::all_of(trail.displacements, [&](std::size_t index) { return flow_.displacements[index].is_fixed; }))
      return;
    const auto known = std::ranges::find(flow_.tiles, &name, &TileFlow::Tile::declaration);
    const std::size_t number = known - flow_.tiles.begin();
    if (known == flow_.tiles.end()) flow_.tiles.push_back({&name, trail.tile, trail.displacements});
    trail = {.at = trail.at, .role = trail.role, .tile = number, .calls = trail.calls};
  }

  bool may_name_tile(const clang::VarDecl& variable, const Trail& trail) const {
    const clang::QualType type = variable.getType().getNonReferenceType();
    const bool is_buffer = trail.tile == 0 && (array_.hasExternalStorage() || !array_.getType()->isArrayType());
    const bool has_parts = trail.role != Role::object || type->isArrayType() || type->isRecordType();
    return !llvm::isa<clang::ParmVarDecl>(variable) && &variable != &array_ && has_parts && trail.row_lengths.empty() &&
           (!trail.displacements.empty() || (is_buffer && !type->isIntegerType())) &&
           (trail.role == Role::object || code_.values_of(variable).size() == 1);
  }

  /// Goes on wherever a variable or a field is named. `role` is what it has there.
  void hold(const clang::ValueDecl& holder, Trail trail, Role role) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(&holder);
    if (variable != nullptr && may_name_tile(*variable, trail)) start_tile(holder, trail);
    if (variable == nullptr) trail.calls.clear();
    note_extent(holder.getType(), last_extent_of(holder),
                llvm::dyn_cast<clang::FunctionDecl>(holder.getLexicalDeclContext()), trail);
    trail.role = role;
    for (const Mention& mention : code_.mentions_of(holder)) {
      if (!code_.functions().contains(mention.function)) continue;
      trail.at = mention;
      if (variable != nullptr && variable->isLocalVarDeclOrParm() && checked_.insert(variable).second &&
          has_uncompiled_use(*variable))
        lose(trail, {Refusal::Kind::alias_in_inactive_code, variable->getNameAsString()});
      go_on(trail);
    }
  }

  void initialise(const clang::ValueDecl& holder, const Trail& trail) {
    const bool keeps_role =
        trail.role == Role::view || (trail.role == Role::object && holder.getType()->isReferenceType());
    if (keeps_role || trail.role != Role::object) hold(holder, trail, keeps_role ? trail.role : Role::holder);
  }

  void follow(const Trail& trail) {
    const clang::Stmt* parent = code_.parent_of(trail.at);
    if (parent == nullptr) {
      follow_member_initialiser(trail);
    } else if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(parent)) {
      follow_cast(trail, *cast);
    } else if (llvm::isa<clang::ParenExpr, clang::FullExpr, clang::MaterializeTemporaryExpr,
                         clang::CXXBindTemporaryExpr, clang::ConditionalOperator, clang::ExtVectorElementExpr>(
                   parent)) {
      go_on(trail.moved_to(*parent, trail.role));
    } else if (llvm::isa<clang::CallExpr, clang::CXXConstructExpr>(parent)) {
      follow_call(trail, *llvm::cast<clang::Expr>(parent));
    } else if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(parent)) {
      binary->isAssignmentOp() ? follow_assignment(trail, *binary) : follow_arithmetic(trail, *binary);
    } else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(parent)) {
      follow_unary(trail, *unary);
    } else if (const auto* subscript = llvm::dyn_cast<clang::ArraySubscriptExpr>(parent)) {
      follow_subscript(trail, *subscript);
    } else if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(parent)) {
      follow_member(trail, *member);
    } else if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(parent)) {
      follow_list(trail, *list);
    } else {
      follow_statement(trail, *parent);
    }
  }

  void follow_member_initialiser(const Trail& trail) {
    const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(trail.at.function);
    if (constructor == nullptr) return;
    for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) {
      if (initialiser->getInit() == trail.at.expression && initialiser->getMember() != nullptr)
        initialise(*initialiser->getMember(), trail);
    }
  }

  void follow_cast(const Trail& trail, const clang::CastExpr& cast) {
    const clang::CastKind kind = cast.getCastKind();
    const bool reads = kind == clang::CK_LValueToRValue || kind == clang::CK_LValueToRValueBitCast;
    if (kind == clang::CK_ToVoid || kind == clang::CK_PointerToBoolean) return;
    if (reads && trail.role == Role::object) {
      note_use(trail, *trail.at.expression);
      return;
    }
    const bool gives_address =
        reads ? trail.role == Role::holder : kind == clang::CK_ArrayToPointerDecay && trail.role == Role::object;
    Trail next = trail.moved_to(cast, gives_address ? Role::address : trail.role);
    if (const auto* written = llvm::dyn_cast<clang::ExplicitCastExpr>(&cast))
      note_extent(cast.getType(), last_extent_in(written->getTypeInfoAsWritten()), trail.at.function, next);
    go_on(std::move(next));
  }

  void follow_unary(const Trail& trail, const clang::UnaryOperator& unary) {
    if (unary.getOpcode() == clang::UO_Deref && trail.role != Role::holder) {
      go_on(trail.moved_to(unary, Role::object));
    } else if (unary.getOpcode() == clang::UO_AddrOf && trail.role == Role::object) {
      go_on(trail.moved_to(unary, Role::address));
    } else if (trail.role == Role::object) {
      note_use(trail, *trail.at.expression);
    } else if (unary.getOpcode() != clang::UO_LNot) {
      lose(trail);
      go_on(trail.moved_to(unary, Role::address));
    }
  }

  void follow_subscript(const Trail& trail, const clang::ArraySubscriptExpr& subscript) {
    if (subscript.getBase() != trail.at.expression) return;
    Trail next = trail.moved_to(subscript, trail.role == Role::holder ? Role::holder : Role::object);
    if (trail.role == Role::address)
      displace(next, subscript,
               {{{subscript.getIdx(), trail.at.function}},
                code_.size_of(subscript.getType()),
                subscript.getType()->isArrayType()});
    go_on(std::move(next));
  }

  void follow_member(const Trail& trail, const clang::MemberExpr& member) {
    if (llvm::isa<clang::CXXMethodDecl>(member.getMemberDecl())) {
      if (const clang::Stmt* call = code_.parent_of({&member, trail.at.function}))
        follow_library_call(trail, *llvm::cast<clang::Expr>(call));
      return;
    }
    Trail next = trail.moved_to(member, trail.role == Role::view ? Role::view : Role::object);
    if (next.role == Role::object && (member.getType()->isArrayType() || member.getType()->isRecordType()))
      start_tile(*member.getMemberDecl(), next);
    note_extent(member.getType(), last_extent_of(*member.getMemberDecl()), nullptr, next);
    go_on(std::move(next));
  }

  void follow_arithmetic(const Trail& trail, const clang::BinaryOperator& first) {
    if (trail.role != Role::address || first.isComparisonOp() || first.isLogicalOp()) return;
    const clang::FunctionDecl* function = trail.at.function;
    const clang::QualType pointee = first.getType()->getPointeeType();
    TileFlow::Displacement displacement{
        .unit = code_.size_of(pointee),
        .selects_row = !pointee.isNull() && pointee->isArrayType(),
        .is_one_sum = first.getOpcode() == clang::BO_Add && first.getLHS() == trail.at.expression};
    const clang::Expr* whole = trail.at.expression;
    for (const auto* sum = &first;
         sum != nullptr && (sum == &first || (sum->isAdditiveOp() && first.isAdditiveOp() && sum->getLHS() == whole));
         sum = llvm::dyn_cast_if_present<clang::BinaryOperator>(code_.parent_of({whole, function}))) {
      displacement.terms.push_back({sum->getLHS() == whole ? sum->getRHS() : sum->getLHS(), function});
      whole = sum;
    }
    Trail next = trail.moved_to(*whole, Role::address);
    displace(next, *whole, std::move(displacement));
    go_on(std::move(next));
  }

  static const clang::ValueDecl* holder_named_by(const clang::Expr& target) {
    const clang::Expr* inner = target.IgnoreParenImpCasts();
    if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(inner))
      return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() ? holder_named_by(*element->getBase())
                                                                                 : nullptr;
    const auto* member = llvm::dyn_cast<clang::MemberExpr>(inner);
    return member != nullptr ? member->getMemberDecl() : variable_named_by(*inner);
  }

  void follow_assignment(const Trail& trail, const clang::BinaryOperator& assignment) {
    const bool is_target = assignment.getLHS() == trail.at.expression;
    const clang::ValueDecl* holder = holder_named_by(*assignment.getLHS());
    if (trail.role == Role::object) {
      note_use(trail, *trail.at.expression);
    } else if (holder == nullptr) {
      lose(trail);
    } else if (!is_target) {
      hold(*holder, trail, Role::holder);
    } else if (assignment.isCompoundAssignmentOp()) {
      Trail moved = trail;
      displace(moved, assignment,
               {.terms = {{assignment.getRHS(), trail.at.function}},
                .unit = code_.size_of(assignment.getType()->getPointeeType()),
                .is_one_sum = false});
      hold(*holder, moved, Role::holder);
    }
  }

  void follow_list(const Trail& trail, const clang::InitListExpr& list) {
    const clang::RecordDecl* record = list.getType()->getAsRecordDecl();
    if (record == nullptr || list.isTransparent()) {
      go_on(trail.moved_to(list, trail.role));
      return;
    }
    for (const auto& [field, value] : llvm::zip(record->fields(), list.inits())) {
      if (value == trail.at.expression) initialise(*field, trail);
    }
  }

  void follow_call(const Trail& trail, const clang::Expr& call) {
    const clang::FunctionDecl* callee = code_.own_callee_of(call);
    if (callee == nullptr || trail.calls.size() == kDeepestCalls) {
      follow_library_call(trail, call);
      return;
    }
    const auto* parameter = llvm::find_if(
        callee->parameters(), [&](const auto* each) { return argument_for(call, *each) == trail.at.expression; });
    if (parameter == callee->param_end()) {
      note_use(trail, call);
      return;
    }
    Trail inside = trail;
    inside.calls.push_back({&call, trail.at.function});
    initialise(**parameter, inside);
  }

  /// A library may access the memory, and may hand the address back in another form.
  void follow_library_call(const Trail& trail, const clang::Expr& expression) {
    const clang::FunctionDecl* callee = function_called_by(expression);
    const std::string name = callee != nullptr ? callee->getNameAsString() : "";
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
    const clang::QualType result = expression.getType();
    if (name.find("cvta_generic_to_shared") != std::string::npos || name == "cast_smem_ptr_to_uint" ||
        (result->isPointerType() && trail.role != Role::holder)) {
      go_on(trail.moved_to(expression, Role::address));
      return;
    }
    Trail next = trail.moved_to(expression, Role::view);
    const bool is_wmma = call != nullptr && name.ends_with("_matrix_sync") && call->getNumArgs() > 2;
    if (is_wmma) {
      next.row_lengths.insert(add_row_length({call->getArg(2), trail.at.function}, trail.tile,
                                             code_.size_of(trail.at.expression->getType()->getPointeeType())));
    } else if (call != nullptr && name == "make_tensor" && call->getNumArgs() == 2) {
      flow_.tiles[trail.tile].tensor = Mention{call, trail.at.function};
    }
    const bool is_view = trail.role == Role::view || name == "make_smem_ptr";
    note_use(next, trail.role == Role::object ? *trail.at.expression : expression);
    flow_.uses.back().is_of_wmma = is_wmma;
    if (is_view && result->isRecordType()) go_on(std::move(next));
  }

  void follow_statement(const Trail& trail, const clang::Stmt& statement) {
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        if (variable != nullptr && variable->getInit() == trail.at.expression) initialise(*variable, trail);
      }
    } else if (llvm::isa<clang::ReturnStmt>(statement)) {
      follow_return(trail);
    } else if (llvm::isa<clang::AsmStmt, clang::AtomicExpr>(statement)) {
      note_use(trail, statement);
    } else if (llvm::isa<clang::Expr>(statement) &&
               !llvm::isa<clang::LambdaExpr, clang::UnaryExprOrTypeTraitExpr>(statement)) {
      lose(trail);
    }
  }

  void follow_return(Trail trail) {
    std::vector<Mention> calls;
    if (!trail.calls.empty() && code_.own_callee_of(*trail.calls.back().expression) == trail.at.function) {
      calls = {trail.calls.back()};
      trail.calls.pop_back();
    } else {
      calls = code_.calls_of(*trail.at.function);
    }
    for (const Mention& call : calls) {
      trail.at = call;
      go_on(trail);
    }
  }

  const KernelCode& code_;
  const clang::VarDecl& array_;
  InputTracer tracer_;
  TileFlow flow_;
  std::vector<Trail> waiting_;
  std::map<const clang::Expr*, std::size_t> numbers_;  ///< Of the displacements.
  std::set<const clang::VarDecl*> checked_;
  std::set<std::tuple<std::vector<const clang::Expr*>, Role, std::size_t, std::vector<std::size_t>>> seen_;
};

}  // namespace

TileFlow follow_tiles(const KernelCode& code, const clang::VarDecl& array) {
  return Follower(code, array).follow_all();
}

const clang::Expr* last_extent_of(const clang::ValueDecl& declaration) {
  const auto* declarator = llvm::dyn_cast<clang::DeclaratorDecl>(&declaration);
  return last_extent_in(declarator != nullptr ? declarator->getTypeSourceInfo() : nullptr);
}

}  // namespace lds
