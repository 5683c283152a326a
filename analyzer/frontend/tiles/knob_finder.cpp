#include "analyzer/frontend/tiles/knob_finder.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>

#include <bit>

#include <llvm/ADT/MapVector.h>
#include "analyzer/frontend/arrays/array_text.h"
#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {
namespace {

/// An XOR over more rows than there are banks gains nothing.
constexpr std::int64_t kLongestPeriod = 32;

bool is_integer(clang::QualType type) { return type->isIntegralOrEnumerationType(); }

/// The extents of an array, outermost first.
std::vector<const clang::Expr*> extents_of(const clang::ValueDecl& declaration) {
  std::vector<const clang::Expr*> extents;
  const auto* declarator = llvm::dyn_cast<clang::DeclaratorDecl>(&declaration);
  if (declarator == nullptr || declarator->getTypeSourceInfo() == nullptr) return extents;
  for (clang::TypeLoc part = declarator->getTypeSourceInfo()->getTypeLoc(); !part.isNull();
       part = part.getNextTypeLoc()) {
    const auto brackets = part.getAs<clang::ArrayTypeLoc>();
    if (brackets && brackets.getSizeExpr() != nullptr) extents.push_back(brackets.getSizeExpr());
  }
  return extents;
}

/// The name of the macro whose definition has a token, or else nothing.
llvm::StringRef macro_around(const TextToken& token) {
  const TextToken* at = &token;
  while (at->in_directive && !(at->starts_line && at->text == "#")) at = &at->previous();
  return at->in_directive && at->next().text == "define" ? at->next().next().text : "";
}

bool is_in_assertion(const TextToken& token) {
  const TextToken* at = &token;
  while (!at->text.empty() && at->text != ";" && at->text != "static_assert") at = &at->previous();
  return at->text == "static_assert";
}

/// Whether the name that these tokens start with is followed by `<<<`.
bool is_launched_at(TextTokens rest) {
  return llvm::any_of(rest.take_until([](const TextToken& token) { return token.text == ";" || token.text == "("; }),
                      [](const TextToken& token) { return token.text.starts_with("<<"); });
}

}  // namespace

/// A knob is found by ruling the others out. The first walk goes through all that the kernel does, follows each integer
/// back to its constants, and stops at the indices and extents of shared arrays. In
///
///     const int pitch = N + PAD;
///     for (int i = 0; i < N; ++i) out[i] = tile[i * pitch];
///
/// it meets `N` in the loop's test, and never `PAD`. The second walk starts at those indices.
KnobFinder::KnobFinder(const KernelCode& code, Constants& constants, const FunctionUsers& users,
                       llvm::ArrayRef<const TileFlow*> flows)
    : code_(code), constants_(constants), users_(users) {
  std::set<const clang::Expr*> roots;
  for (const TileFlow* flow : flows) llvm::copy(roots_of(*flow), std::inserter(roots, roots.end()));
  const auto note = [&](const clang::Expr& expression) {
    if (roots.contains(&expression)) return false;
    llvm::copy(constants_.named_by(expression), std::inserter(used_otherwise_, used_otherwise_.end()));
    return true;
  };
  Followed followed;
  for (const clang::FunctionDecl* function : code.functions())
    walk_statements(function->getBody(), *function, note, followed);

  const auto note_index = [&](const clang::Expr& expression) {
    llvm::copy(constants_.named_by(expression), std::inserter(in_indices_, in_indices_.end()));
    return true;
  };
  followed.clear();
  for (const TileFlow* flow : flows) {
    for (const TileFlow::RowLength& row : flow->row_lengths) roots.erase(row.length.expression);
  }
  for (const clang::Expr* root : roots) walk(root, note_index, followed);
}

/// Visits an expression and all that it is computed from. `visit` says whether to go on into the parts.
void KnobFinder::walk(const clang::Stmt* statement, Visit visit, Followed& followed) {
  const auto* expression = llvm::dyn_cast_if_present<clang::Expr>(statement);
  if (expression == nullptr || llvm::isa<clang::LambdaExpr>(expression) || !visit(*expression)) return;
  const clang::VarDecl* variable =
      llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(expression) ? variable_named_by(*expression) : nullptr;
  const clang::FunctionDecl* callee = code_.own_callee_of(*expression);
  std::vector<Mention> sources;
  if (llvm::isa<clang::SubstNonTypeTemplateParmExpr>(expression)) {
    if (const std::optional<Mention> argument = constants_.behind(*expression)) sources = {*argument};
  } else if (variable != nullptr && is_integer(variable->getType().getNonReferenceType()) &&
             followed.insert(variable).second) {
    sources = code_.values_of(*variable);
  } else if (callee != nullptr && is_integer(callee->getReturnType()) && followed.insert(callee).second) {
    sources = KernelCode::results_of(*callee);
  }
  for (const Mention& source : sources) walk(source.expression, visit, followed);
  for (const clang::Stmt* part : expression->children()) {
    // An integer that is passed to the user's own function counts where that uses it.
    const auto* argument = llvm::dyn_cast_if_present<clang::Expr>(part);
    if (callee == nullptr || argument == nullptr || !is_integer(argument->getType())) walk(part, visit, followed);
  }
}

/// Walks all that a function does, other than to compute integers that it only keeps or returns.
void KnobFinder::walk_statements(const clang::Stmt* statement, const clang::FunctionDecl& function, Visit visit,
                                 Followed& followed) {
  if (statement == nullptr || (llvm::isa<clang::ReturnStmt>(statement) && is_integer(function.getReturnType()))) return;
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr && !is_integer(variable->getType())) walk(variable->getInit(), visit, followed);
    }
  } else if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
    const auto* assignment = llvm::dyn_cast<clang::BinaryOperator>(expression);
    const clang::VarDecl* target =
        assignment != nullptr && assignment->isAssignmentOp() ? variable_named_by(*assignment->getLHS()) : nullptr;
    if (target == nullptr || !target->hasLocalStorage() || !is_integer(target->getType()))
      walk(expression, visit, followed);
  } else {
    for (const clang::Stmt* part : statement->children()) walk_statements(part, function, visit, followed);
  }
}

/// The expressions that go into an array's addresses. They include the constant conditions in the helpers that compute
/// those, as in `if (SWIZZLED) column ^= row`.
std::vector<const clang::Expr*> KnobFinder::roots_of(const TileFlow& flow) {
  std::vector<const clang::Expr*> roots;
  llvm::SetVector<const clang::FunctionDecl*> helpers;
  roots.reserve(flow.row_lengths.size());
  for (const TileFlow::RowLength& row : flow.row_lengths) roots.push_back(row.length.expression);
  Followed followed;
  const auto note_helper = [&](const clang::Expr& expression) {
    if (const clang::FunctionDecl* callee = code_.own_callee_of(expression)) helpers.insert(callee);
    return true;
  };
  for (const TileFlow::Displacement& displacement : flow.displacements) {
    for (const Mention& term : displacement.terms) {
      roots.push_back(term.expression);
      if (!term.function->getReturnType()->isVoidType()) helpers.insert(term.function);
      walk(term.expression, note_helper, followed);
    }
  }
  for (const clang::FunctionDecl* helper : helpers) {
    for_each_statement(helper->getBody(), [&](const clang::Stmt& statement) {
      const auto* branch = llvm::dyn_cast<clang::IfStmt>(&statement);
      if (branch != nullptr && branch->getCond() != nullptr && constants_.value_of(*branch->getCond()))
        roots.push_back(branch->getCond());
    });
  }
  return roots;
}

std::vector<std::pair<const Constant*, std::int64_t>> KnobFinder::of_pitch(const clang::Expr& pitch,
                                                                           const TileFlow::Tile& tile) {
  constexpr std::int64_t kFarStep = 16;
  llvm::SetVector<const Constant*> candidates;
  Followed followed;
  walk(
      &pitch,
      [&](const clang::Expr& part) {
        candidates.insert_range(constants_.named_by(part));
        return true;
      },
      followed);

  const std::vector<const clang::Expr*> extents = extents_of(*tile.declaration);
  std::vector<std::pair<const Constant*, std::int64_t>> knobs;
  for (const Constant* knob : candidates) {
    const auto gain = [&](const clang::Expr* expression, std::int64_t step) {
      return constants_.value_of(*expression, knob, step).value_or(0) - constants_.value_of(*expression).value_or(0);
    };
    const auto is_linear = [&](const clang::Expr* expression) {
      return gain(expression, kFarStep) == kFarStep * gain(expression, 1);
    };
    const bool sets_rows = llvm::any_of(extents, [&](const clang::Expr* extent) {
      return extent == extents.back() ? !is_linear(extent) : gain(extent, kFarStep) != 0;
    });
    if (!used_otherwise_.contains(knob) && gain(&pitch, 1) > 0 && is_linear(&pitch) && !sets_rows)
      knobs.emplace_back(knob, gain(&pitch, 1));
  }
  return knobs;
}

/// The other values that `knob` could have, if `expression` uses one in a way that suggests some.
std::vector<std::string> KnobFinder::alternatives_in(const clang::Expr& expression, bool is_in_xor,
                                                     const Constant*& knob) {
  const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression);
  const bool is_period =
      is_in_xor && binary != nullptr && (binary->getOpcode() == clang::BO_Rem || binary->getOpcode() == clang::BO_And);
  // As in `i + (i >> LOG_BANKS)`, or in the row's part of a swizzle.
  const bool is_shift = binary != nullptr && binary->getOpcode() == clang::BO_Shr;
  const clang::Expr* operand = &expression;
  if (binary != nullptr) operand = is_period || is_shift ? binary->getRHS() : binary->getLHS();
  const std::vector<const Constant*> names = constants_.named_by(*operand);
  if (names.empty() || used_otherwise_.contains(names.front())) return {};
  knob = names.front();
  if (is_shift) return {std::to_string(knob->value + 1), std::to_string(std::max<std::int64_t>(knob->value - 1, 0))};
  if (is_period) {
    const std::int64_t less = binary->getOpcode() == clang::BO_And ? 1 : 0;
    const std::int64_t period = knob->value + less;
    if (!std::has_single_bit(static_cast<std::uint64_t>(period))) return {};
    std::vector<std::string> longer;
    for (std::int64_t next = 2 * period; next <= std::max(kLongestPeriod, 2 * period); next *= 2)
      longer.push_back(std::to_string(next - less));
    return longer;
  }
  if (binary == nullptr) {
    if (!expression.getType()->isBooleanType() || knob->value > 1) return {};
    const bool is_bool = as_spelt(expression).getType()->isBooleanType();
    return {std::array{"1", "0", "true", "false"}.at((is_bool ? 2 : 0) + (knob->value != 0 ? 1 : 0))};
  }
  const std::optional<Phrase> other = binary->isComparisonOp() ? code_.phrase_of(*binary->getRHS()) : std::nullopt;
  const std::optional<std::int64_t> value = other ? constants_.value_of(*binary->getRHS()) : std::nullopt;
  return value && *value != knob->value ? std::vector{other->span.text} : std::vector<std::string>();
}

std::vector<std::pair<const Constant*, std::vector<std::string>>> KnobFinder::of_indices(const TileFlow& flow) {
  llvm::MapVector<const Constant*, std::vector<std::string>> found;
  const auto note = [&](const clang::Expr& expression, bool is_in_xor) {
    const Constant* knob = nullptr;
    for (const std::string& text : alternatives_in(expression, is_in_xor, knob)) {
      if (!llvm::is_contained(found[knob], text)) found[knob].push_back(text);
    }
    return true;
  };
  Followed followed;
  Followed followed_in_xor;
  const auto visit = [&](const clang::Expr& expression) {
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression);
    if (binary != nullptr && binary->getOpcode() == clang::BO_Xor)
      walk(binary, [&](const clang::Expr& part) { return note(part, true); }, followed_in_xor);
    return note(expression, false);
  };
  for (const clang::Expr* root : roots_of(flow)) walk(root, visit, followed);
  return {found.begin(), found.end()};
}

void KnobFinder::add_reach(const Constant& constant, Reach& reach, std::set<std::string>& names) const {
  const clang::SourceManager& sources = code_.parsed().ast().getSourceManager();
  const clang::SourceLocation place = sources.getFileLoc(constant.definition.getBegin());
  const auto* variable = llvm::dyn_cast_if_present<clang::VarDecl>(constant.declaration);
  if (constant.kind == Constant::Kind::kernel_argument) {
    reach.join(users_.kernels_named_at(code_.mentions_of(code_.kernel()).front().expression->getExprLoc()));
  } else if (constant.kind == Constant::Kind::macro || (variable != nullptr && !variable->isLocalVarDeclOrParm())) {
    add_reach_of_name(constant.name, reach, names);
  } else {
    Reach own = users_.reach_of(place);
    if (constant.instance != nullptr) own.join(users_.kernels_named_at(constant.instance->getExprLoc()));
    // A template's default argument stands before the function.
    if (constant.kind == Constant::Kind::template_argument && constant.instance == nullptr)
      own = users_.reach_of(sources.getFileLoc(constant.declaration->getLocation()));
    if (own.kernels.empty()) own.other_use = location_of(sources, place);
    reach.join(own);
  }
}

/// It goes by the spelling, so that it also finds the uses in code that is not compiled.
void KnobFinder::add_reach_of_name(llvm::StringRef name, Reach& reach, std::set<std::string>& names) const {
  if (!names.insert(name.str()).second) return;
  const ParsedFile& parsed = code_.parsed();
  const clang::SourceManager& sources = parsed.ast().getSourceManager();
  const auto add_token = [&](const TextToken& token) {
    for (const Constant& other : llvm::make_second_range(constants_.all())) {
      if (other.declaration != nullptr && sources.getFileLoc(other.declaration->getLocation()) == token.location)
        return;
      if (other.kind != Constant::Kind::macro && is_among(token, parsed.text().tokens_in(other.definition))) {
        add_reach(other, reach, names);
        return;
      }
    }
    const Reach own = users_.reach_of(token.location);
    reach.join(own.kernels.empty() || !token.is_active ? Reach{.other_use = location_of(sources, token.location)}
                                                       : own);
  };
  for (const TextToken* token : parsed.names().uses_of(name)) {
    const llvm::StringRef macro = macro_around(*token);
    if (!macro.empty()) {
      add_reach_of_name(macro, reach, names);
    } else if (!token->in_directive || token->previous().text != "ifndef") {
      add_token(*token);
    }
  }
}

/// The same instance may also be named elsewhere, as to set its attributes, and must then stay the one that is
/// launched. Such a place is a twin if it is spelt alike and known to mean the same. Any other that may mean this
/// instance, and does not just launch it, is noted as another use.
void KnobFinder::add_twins(const Constant& constant, Knob& knob) const {
  const ParsedFile& parsed = code_.parsed();
  const clang::SourceManager& sources = parsed.ast().getSourceManager();
  const auto* instance = llvm::dyn_cast_if_present<clang::DeclRefExpr>(constant.instance);
  const TextTokens name =
      instance != nullptr ? parsed.text().tokens_in({instance->getExprLoc(), instance->getEndLoc()}) : TextTokens();
  const TextTokens argument = parsed.text().tokens_in(constant.definition);
  if (name.empty() || argument.empty() || !is_among(argument.front(), name)) return;
  std::set<clang::SourceLocation> same;
  for (const Mention& mention : code_.mentions_of(*instance->getDecl()))
    same.insert(sources.getSpellingLoc(mention.expression->getExprLoc()));
  const bool has_only_numbers = llvm::none_of(name.drop_front(), std::mem_fn(&TextToken::is_identifier));

  const auto add = [&](TextTokens rest, bool is_in_same_file) {
    const TextToken& token = rest.front();
    const bool is_alike =
        std::ranges::equal(rest.take_front(name.size()), name, {}, &TextToken::text, &TextToken::text);
    // Numbers mean the same in another build too. Other files may link to an explicit instance.
    const bool is_same = same.contains(token.location) || (has_only_numbers && token.previous().text != "void");
    const TextTokens twin = is_alike ? rest.slice(argument.data() - name.data(), argument.size()) : TextTokens();
    const std::optional<Phrase> phrase = is_alike && is_in_same_file && is_same
                                             ? code_.phrase_of({twin.front().location, twin.back().location})
                                             : std::nullopt;
    const bool is_other_instance =
        !same.contains(token.location) && !users_.kernels_named_at(token.location).kernels.empty();
    if (phrase) {
      knob.twins.push_back(phrase->span);
    } else if (instance->getDecl() == &code_.kernel() && !is_other_instance && !is_launched_at(rest)) {
      knob.reach.join({.other_use = location_of(sources, token.location)});
    }
  };
  for (const TextToken* token : parsed.names().uses_of(name.front().text)) {
    const TextTokens file = parsed.text().file_at(token->location);
    if (token != name.data() && token->next().text != "(") add({token, file.end()}, is_among(name.front(), file));
  }
}

/// Whether the host's code or the file's scope asserts something of a name. A trial would not see that fail.
bool KnobFinder::is_asserted(llvm::StringRef name) const {
  return llvm::any_of(code_.parsed().names().uses_of(name), [&](const TextToken* token) {
    return is_in_assertion(*token) && users_.reach_of(token->location).kernels.empty();
  });
}

std::optional<Knob> KnobFinder::describe(const Constant& constant) const {
  const clang::ASTContext& ast = code_.parsed().ast();
  std::optional<Phrase> definition = code_.phrase_of(constant.definition);
  if (!definition || is_asserted(constant.name)) return std::nullopt;
  definition->precedence = constant.precedence;
  Knob knob{.name = constant.name,
            .definition = *definition,
            .location = location_of(ast.getSourceManager(), constant.definition.getBegin()),
            .excerpt = excerpt_of(ast.getSourceManager(), ast.getLangOpts(), constant.definition),
            .value = constant.value,
            .is_macro = constant.kind == Constant::Kind::macro,
            .is_in_indices = in_indices_.contains(&constant)};
  std::set<std::string> names;
  add_reach(constant, knob.reach, names);
  add_twins(constant, knob);
  knob.reach.kernels.emplace(code_.parsed().symbol_of(code_.kernel()), display_name(code_.kernel()));
  return knob;
}

}  // namespace lds
