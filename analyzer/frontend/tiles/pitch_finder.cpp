// A pitch is looked for in the text of each index, which is followed back through variables and the user's functions.
// The index is taken apart into products, and the constant factors of a product that also has a variable one are a
// candidate. In `tile[(top + row) * LD + col]` that is `LD`. The last extent of an array of rows and the stride of a
// `wmma` call are candidates too. Those of one tile that have the same length are one pitch, with several places to
// edit.

#include "analyzer/frontend/tiles/pitch_finder.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>

#include "analyzer/frontend/parse/parsed_file.h"
#include "model/hardware/instruction.h"
#include "support/text.h"

namespace lds {
namespace {

using Mention = KernelCode::Mention;

constexpr std::int64_t kShortestRowBytes = 16;

/// A definition that is longer is not copied into an index.
constexpr std::size_t kLongestCopied = 40;

const clang::BinaryOperator* as_binary(const clang::Expr& expression) {
  return llvm::dyn_cast<clang::BinaryOperator>(&as_spelt(expression));
}

/// The factors of `a * b * c`. One that has brackets or a name is not taken apart.
std::vector<const clang::Expr*> factors_of(const clang::Expr& expression, Constants& constants) {
  const clang::BinaryOperator* product = as_binary(expression);
  if (product == nullptr || product->getOpcode() != clang::BO_Mul || !constants.named_by(expression).empty())
    return {&as_spelt(expression)};
  std::vector<const clang::Expr*> factors = factors_of(*product->getLHS(), constants);
  llvm::append_range(factors, factors_of(*product->getRHS(), constants));
  return factors;
}

/// Without the brackets that the file itself puts around it.
const clang::Expr& unbracketed(const clang::Expr& expression) {
  const auto* brackets = llvm::dyn_cast<clang::ParenExpr>(&as_spelt(expression));
  return brackets != nullptr && brackets->getLParen().isFileID() ? unbracketed(*brackets->getSubExpr())
                                                                 : as_spelt(expression);
}

/// A constant in one of a tile's addresses.
struct Factor {
  Mention at;
  std::int64_t unit = 1;
  std::int64_t bytes = 0;
  bool scales_variable = false;
  bool is_row_length = false;
  std::optional<Mention> variable;  ///< The name in the index, if it lies in that variable's definition.
};

class Finder {
 public:
  Finder(const KernelCode& code, Constants& constants, const TileFlow& flow)
      : code_(code), constants_(constants), flow_(flow) {}

  std::vector<FoundPitch> find() {
    std::vector<FoundPitch> pitches;
    for (std::size_t tile = 0; tile < flow_.tiles.size(); ++tile) {
      gather(tile);
      for (const std::vector<std::size_t>& group : groups()) pitches.push_back(describe(tile, group));
    }
    return pitches;
  }

 private:
  void gather(std::size_t tile) {
    factors_.clear();
    by_use_.clear();
    in_indices_.clear();
    std::map<std::size_t, std::set<std::size_t>> by_length;
    std::map<std::size_t, std::set<std::size_t>> by_displacement;
    for (const auto& [index, row] : llvm::enumerate(flow_.row_lengths)) {
      if (row.tile == tile) add_factor({.at = row.length, .unit = row.unit, .is_row_length = true}, by_length[index]);
    }
    for (const auto& [index, use] : llvm::enumerate(flow_.uses)) {
      if (use.tile != tile) continue;
      for (const std::size_t length : use.row_lengths)
        by_use_[index].insert(by_length[length].begin(), by_length[length].end());
      for (const std::size_t number : use.displacements) {
        const auto [found, is_new] = by_displacement.try_emplace(number);
        const TileFlow::Displacement& displacement = flow_.displacements[number];
        followed_.clear();
        for (const Mention& term : displacement.terms) {
          if (is_new && !displacement.selects_row) add_term(term, displacement.unit, std::nullopt, found->second);
        }
        by_use_[index].insert(found->second.begin(), found->second.end());
      }
    }
  }

  void add_factor(Factor factor, std::set<std::size_t>& found) {
    // What a helper is given is edited where it is passed.
    const auto* parameter = llvm::dyn_cast_if_present<clang::ParmVarDecl>(variable_named_by(*factor.at.expression));
    if (parameter != nullptr && parameter->getDeclContext() != &code_.kernel() && followed_.insert(parameter).second) {
      for (const Mention& argument : code_.values_of(*parameter))
        add_factor({argument, factor.unit, 0, factor.scales_variable, factor.is_row_length}, found);
      return;
    }
    factor.bytes = constants_.value_of(*factor.at.expression).value_or(0) * factor.unit;
    if (factor.bytes < kShortestRowBytes) return;
    found.insert(factors_.size());
    factors_.push_back(factor);
  }

  bool may_be_constant(const clang::Expr& factor) {
    const auto* parameter = llvm::dyn_cast_if_present<clang::ParmVarDecl>(variable_named_by(factor));
    if (parameter == nullptr) return constants_.value_of(factor).has_value();
    const std::vector<Mention> arguments = code_.values_of(*parameter);
    return !arguments.empty() && llvm::all_of(arguments, [&](const Mention& each) {
      return constants_.value_of(*each.expression).has_value();
    });
  }

  void add_product(const Mention& product, std::int64_t unit, const std::optional<Mention>& variable,
                   std::set<std::size_t>& found) {
    std::vector<const clang::Expr*> fixed;
    std::vector<const clang::Expr*> varying;
    for (const clang::Expr* factor : factors_of(*product.expression, constants_)) {
      if (llvm::isa<clang::UnaryExprOrTypeTraitExpr>(factor)) {
        unit *= constants_.value_of(*factor).value_or(1);
      } else {
        (may_be_constant(*factor) ? fixed : varying).push_back(factor);
      }
    }
    std::int64_t scale = unit;
    for (const clang::Expr* factor : fixed) {
      add_factor(
          {.at = {factor, product.function}, .unit = unit, .scales_variable = !varying.empty(), .variable = variable},
          found);
      scale *= std::clamp<std::int64_t>(constants_.value_of(*factor).value_or(1), 1, kLineBytes);
    }
    // In `(row * PITCH + col) * 2`, the 2 only turns elements into bytes.
    if (varying.size() == 1 && scale <= kShortestRowBytes)
      add_term({varying.front(), product.function}, scale, variable, found);
  }

  void add_term(const Mention& term, std::int64_t unit, const std::optional<Mention>& variable,
                std::set<std::size_t>& found) {
    const clang::Expr& expression = as_spelt(*term.expression);
    const auto add = [&](const clang::Expr* part) { add_term({part, term.function}, unit, variable, found); };
    const clang::BinaryOperator* binary = as_binary(expression);
    const bool is_named = !constants_.named_by(expression).empty();
    if (is_named || (binary != nullptr && binary->getOpcode() == clang::BO_Mul)) {
      add_product(term, unit, variable, found);
    } else if (binary != nullptr && (binary->isAdditiveOp() || binary->getOpcode() == clang::BO_Xor ||
                                     binary->getOpcode() == clang::BO_Or)) {
      add(binary->getLHS());
      add(binary->getRHS());
    } else if (llvm::isa<clang::ParenExpr, clang::CastExpr>(expression)) {
      add(llvm::cast<clang::Expr>(*expression.child_begin()));
    } else if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&expression)) {
      add(choice->getTrueExpr());
      add(choice->getFalseExpr());
    } else if (const clang::VarDecl* named = variable_named_by(expression)) {
      in_indices_.insert(&expression);
      if (!followed_.insert(named).second) return;
      for (const Mention& value : code_.values_of(*named))
        add_term(value, unit, variable.value_or(Mention{&expression, term.function}), found);
    } else if (const clang::FunctionDecl* callee = code_.own_callee_of(expression);
               callee != nullptr && followed_.insert(callee).second) {
      for (const Mention& result : KernelCode::results_of(*callee)) add_term(result, unit, variable, found);
    }
  }

  std::string spelling_of(const Factor& factor) const {
    const clang::Expr& inner = unbracketed(*factor.at.expression);
    const std::optional<Phrase> phrase = code_.phrase_of(inner);
    const std::vector<const Constant*> names = constants_.named_by(inner);
    return without_blanks(names.empty() ? phrase.value_or(Phrase()).span.text : names.front()->name);
  }

  /// The factors that are one pitch: those that are spelt alike, and the row lengths of the same size.
  std::vector<std::vector<std::size_t>> groups() const {
    std::map<std::pair<std::int64_t, std::string>, std::vector<std::size_t>> by_spelling;
    std::map<std::int64_t, std::vector<std::size_t>> row_lengths;
    for (const auto& [index, factor] : llvm::enumerate(factors_))
      (factor.is_row_length ? row_lengths[factor.bytes] : by_spelling[{factor.bytes, spelling_of(factor)}])
          .push_back(index);
    std::vector<std::vector<std::size_t>> all;
    std::set<std::int64_t> grouped;
    for (const auto& [key, factors] : by_spelling) {
      if (llvm::none_of(factors, [&](std::size_t index) { return factors_[index].scales_variable; })) continue;
      llvm::append_range(all.emplace_back(row_lengths[key.first]), factors);
      grouped.insert(key.first);
    }
    for (const auto& [bytes, lengths] : row_lengths) {
      if (!grouped.contains(bytes)) all.push_back(lengths);
    }
    return all;
  }

  bool serves_only_indices(const clang::VarDecl& variable) const {
    return llvm::all_of(code_.mentions_of(variable), [&](const Mention& mention) {
      return in_indices_.contains(mention.expression) ||
             !llvm::isa_and_present<clang::ImplicitCastExpr>(code_.parent_of(mention));
    });
  }

  /// None if it cannot be edited, or is in another file.
  std::optional<Pitch::Occurrence> occurrence_of(const Factor& factor, const std::string& file) const {
    const std::optional<Phrase> own = code_.phrase_of(*factor.at.expression);
    if (!own || own->file != file) return std::nullopt;
    const clang::VarDecl* variable = factor.variable ? variable_named_by(*factor.variable->expression) : nullptr;
    if (variable == nullptr || llvm::isa<clang::ParmVarDecl>(variable) || serves_only_indices(*variable))
      return Pitch::Occurrence{own->span, !factor.is_row_length};

    const std::optional<Mention> definition = constants_.behind(*factor.variable->expression);
    const std::optional<Phrase> whole = definition ? code_.phrase_of(*definition->expression) : std::nullopt;
    const std::optional<Phrase> name = code_.phrase_of(*factor.variable->expression);
    if (!whole || !name || whole->span.text.size() > kLongestCopied || whole->span.start.first != own->span.start.first)
      return std::nullopt;
    const std::size_t at = own->span.start.second - whole->span.start.second;
    if (at > whole->span.text.size() || whole->span.text.compare(at, own->span.text.size(), own->span.text) != 0)
      return std::nullopt;
    return Pitch::Occurrence{name->span, true, whole->span.text.substr(0, at),
                             whole->span.text.substr(at + own->span.text.size())};
  }

  /// The first statement of a function's body that has the tile's declaration or one of the factors.
  std::optional<SourceSpan> first_statement(std::size_t tile, llvm::ArrayRef<std::size_t> group) const {
    const clang::SourceManager& sources = code_.parsed().ast().getSourceManager();
    const clang::ValueDecl& declaration = *flow_.tiles[tile].declaration;
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration.getLexicalDeclContext());
    const auto* body =
        function != nullptr ? llvm::dyn_cast_if_present<clang::CompoundStmt>(function->getBody()) : nullptr;
    if (body == nullptr) return std::nullopt;
    clang::SourceLocation first = sources.getExpansionLoc(declaration.getLocation());
    for (const std::size_t index : group) {
      const clang::SourceLocation place = sources.getExpansionLoc(factors_[index].at.expression->getBeginLoc());
      if (place < body->getBeginLoc() || body->getEndLoc() < place) return std::nullopt;
      if (occurrence_of(factors_[index], real_path(sources.getFilename(place).str()))
              .value_or(Pitch::Occurrence())
              .before.empty())
        first = std::min(first, place);
    }
    const auto* statement = llvm::find_if(body->body(), [&](const clang::Stmt* each) {
      return first <= sources.getExpansionRange(each->getEndLoc()).getEnd();
    });
    const std::optional<Phrase> token = statement != body->body_end()
                                            ? code_.phrase_of(sources.getExpansionLoc((*statement)->getBeginLoc()))
                                            : std::nullopt;
    return token ? std::optional(token->span) : std::nullopt;
  }

  FoundPitch describe(std::size_t tile, llvm::ArrayRef<std::size_t> group) const {
    const Factor& first = factors_[group.front()];
    const clang::Expr& inner = unbracketed(*first.at.expression);
    FoundPitch found{{tile, first.bytes, first.unit, code_.phrase_of(inner).value_or(Phrase())}, first.at.expression};
    Pitch& pitch = found.pitch;
    for (const auto& [use, factors] : by_use_) {
      if (llvm::any_of(group, [&](std::size_t index) { return factors.contains(index); })) found.uses.insert(use);
    }
    const clang::BinaryOperator* sum = as_binary(inner);
    if (sum != nullptr && sum->getOpcode() == clang::BO_Add && sum->getOperatorLoc().isFileID()) {
      pitch.first_addend_end = code_.phrase_of(*sum->getLHS()).value_or(Phrase()).span.text.size();
      pitch.padding = constants_.value_of(*sum->getRHS()).value_or(0);
    }
    for (const std::size_t index : group) {
      const std::optional<Pitch::Occurrence> occurrence = occurrence_of(factors_[index], pitch.phrase.file);
      // A stride that is worked out at run time has this value only in this launch.
      const bool is_alike = spelling_of(factors_[index]) == spelling_of(first) ||
                            factors_[index].at.expression->isEvaluatable(code_.parsed().ast());
      if (!occurrence || !is_alike || factors_[index].unit != pitch.unit) {
        pitch.occurrences.clear();
        return found;
      }
      const auto is_same = [&](const Pitch::Occurrence& other) { return other.span.start == occurrence->span.start; };
      if (llvm::none_of(pitch.occurrences, is_same)) pitch.occurrences.push_back(*occurrence);
    }
    pitch.first_statement = first_statement(tile, group);
    return found;
  }

  const KernelCode& code_;
  Constants& constants_;
  const TileFlow& flow_;
  // These are of one tile at a time.
  std::vector<Factor> factors_;
  std::map<std::size_t, std::set<std::size_t>> by_use_;
  std::set<const clang::Expr*> in_indices_;  ///< The names of variables that are terms of its indices.
  std::set<const clang::Decl*> followed_;
};

void add_size_factors(const KernelCode& code, Constants& constants, const clang::Expr& term, std::int64_t unit,
                      SizeText& size) {
  const clang::Expr& inner = unbracketed(term);
  const clang::BinaryOperator* binary = as_binary(inner);
  if (binary != nullptr && binary->getOpcode() == clang::BO_Add && constants.named_by(inner).empty()) {
    add_size_factors(code, constants, *binary->getLHS(), unit, size);
    add_size_factors(code, constants, *binary->getRHS(), unit, size);
    return;
  }
  const std::int64_t bytes = constants.value_of(inner).value_or(0) * unit;
  for (const clang::Expr* factor : factors_of(inner, constants)) {
    const std::optional<Phrase> phrase = code.phrase_of(*factor);
    if (phrase && phrase->file == size.whole.file) size.factors.push_back({phrase->span, bytes});
  }
}

}  // namespace

std::vector<FoundPitch> find_pitches(const KernelCode& code, Constants& constants, const TileFlow& flow) {
  return Finder(code, constants, flow).find();
}

std::optional<SizeText> read_size(const KernelCode& code, Constants& constants, llvm::ArrayRef<Mention> terms,
                                  std::int64_t unit) {
  std::optional<Phrase> whole =
      terms.size() == 1
          ? code.phrase_of(*terms.front().expression)
          : code.phrase_of({terms.front().expression->getBeginLoc(), terms.back().expression->getEndLoc()});
  if (!whole) return std::nullopt;
  if (terms.size() > 1) whole->precedence = Precedence::sum;
  SizeText size{*whole, unit};
  for (const Mention& term : terms) add_size_factors(code, constants, *term.expression, unit, size);
  return size;
}

}  // namespace lds
