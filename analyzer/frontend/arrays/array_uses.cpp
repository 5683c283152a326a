#include "analyzer/frontend/arrays/array_uses.h"

#include <clang/AST/ASTContext.h>

#include "analyzer/frontend/arrays/array_survey.h"
#include "analyzer/frontend/arrays/array_text.h"
#include "analyzer/frontend/arrays/build_tracer.h"
#include "support/text.h"

namespace lds {
namespace {

std::optional<Caveat> trace_accesses(BuildTracer tracer, const clang::VarDecl& array, const ArraySurvey& survey) {
  tracer.add_type(array);
  for (const auto& [at, use] : survey.elements) {
    tracer.add_subscript(at, /*needs_block=*/!survey.shape.is_flat());
    for (const clang::VarDecl* alias : use.aliases) tracer.add_alias(*alias);
    for (const ReachableCode::Mention& step : use.steps) tracer.add_step(step);
  }
  return tracer.finish();
}

bool is_in_shared_declaration(const TextToken& token) {
  const TextToken* at = &token;
  while (!llvm::is_contained({"", ";", "{", "}", "__shared__"}, at->text)) at = &at->previous();
  return at->text == "__shared__";
}

/// In `tile[TILE][TILE + K]`, K is a halo and no padding if the kernel does anything else with it.
std::string term_in_use(const clang::VarDecl& array, const UserText& text) {
  const clang::BinaryOperator* sum = sum_in_extent(array);
  if (sum == nullptr) return "";
  for (const TextToken& name : text.tokens_in(sum->getRHS()->getSourceRange())) {
    const auto uses_it = [&](const TextToken& token) {
      return token.text == name.text && !seems_declared(token) && !is_in_shared_declaration(token);
    };
    if (name.is_identifier() && name.text != "sizeof" && name.previous().previous().text != "sizeof" &&
        text.may_expand_to(scope_in_file(array, text), uses_it))
      return name.text.str();
  }
  return "";
}

}  // namespace

struct ArrayUses::State {
  struct Kernel {
    const clang::FunctionDecl* function = nullptr;
    std::map<ArrayId, const clang::VarDecl*> arrays;
  };

  const ParsedFile& parsed;
  ReachableCode code;
  std::optional<ReachableCode> with_launchers;
  HostRun host;
  std::map<std::string, Kernel> kernels;
  std::map<unsigned, std::string> unanalysed_users;  ///< A kernel's name, by the place of an array that it uses.
  std::map<const clang::VarDecl*, ArraySurvey> surveys;
  std::map<std::pair<std::string, ArrayId>, SourceFacts> facts;  ///< By a kernel's symbol.

  const ArraySurvey& survey_of(const clang::VarDecl& array) {
    if (!surveys.contains(&array)) surveys.emplace(&array, survey_array(array, code, parsed.text()));
    return surveys.at(&array);
  }

  BuildTracer tracer_for(const clang::VarDecl& array) {
    if (!with_launchers) {
      with_launchers.emplace();
      host = find_launches(parsed.ast(), parsed.program(), {});
      for (const clang::FunctionDecl* function :
           llvm::concat<const clang::FunctionDecl* const>(parsed.program().kernels, parsed.program().launchers))
        with_launchers->add(*function);
    }
    return {parsed, *with_launchers, host, array};
  }

  /// An array that grows moves those behind it, by any multiple of their declared alignment.
  bool is_fragile(const clang::VarDecl& array) {
    const std::int64_t alignment = parsed.ast().getDeclAlign(&array, /*ForAlignof=*/true).getQuantity();
    if (alignment >= kWidestVector || !array.getType()->isConstantArrayType()) return false;
    const ArraySource& source = survey_of(array).source;
    return source.refusal || source.whole_bytes > alignment;
  }
};

ArrayUses::ArrayUses(const ParsedFile& parsed) : state_(std::make_unique<State>(parsed)) {
  for (const clang::FunctionDecl* kernel : parsed.program().kernels) {
    const llvm::SetVector<const clang::VarDecl*> arrays = state_->code.add(*kernel);
    if (parsed.is_wanted(*kernel) && parsed.taint().tainting_error(*kernel) == nullptr) {
      State::Kernel& own = state_->kernels[parsed.symbol_of(*kernel)];
      own.function = kernel;
      // An `extern` array may be declared in several functions, and the first declaration then stands for it.
      for (const clang::VarDecl* array : arrays) own.arrays.try_emplace(parsed.id_of(*array), array);
      continue;
    }
    for (const clang::VarDecl* array : arrays)
      state_->unanalysed_users.emplace(array->getLocation().getRawEncoding(), display_name(*kernel));
  }
}

ArrayUses::~ArrayUses() = default;

std::map<ArrayId, ArrayDeclaration> ArrayUses::declarations_for(const std::string& kernel_symbol) const {
  std::map<ArrayId, ArrayDeclaration> declarations;
  for (const auto& [id, array] : state_->kernels.at(kernel_symbol).arrays) {
    const clang::SourceManager& sources = array->getASTContext().getSourceManager();
    const clang::SourceLocation name = sources.getFileLoc(array->getLocation());
    const auto [line, column] = physical_location_of(sources, name);
    declarations[id] = {real_path(sources.getFilename(name).str()), line, column, array->getNameAsString()};
  }
  return declarations;
}

std::optional<SurveyedArray> ArrayUses::survey(const std::string& kernel_symbol, const ArrayId& array) const {
  const auto& arrays = state_->kernels.at(kernel_symbol).arrays;
  if (!arrays.contains(array)) return std::nullopt;
  const clang::VarDecl& variable = *arrays.at(array);
  const ArraySurvey& found = state_->survey_of(variable);
  SurveyedArray surveyed{array, found.source, found.shape};
  surveyed.source.standard = state_->parsed.input().flags.standard.value_or(surveyed.source.standard);
  const auto user = state_->unanalysed_users.find(variable.getLocation().getRawEncoding());
  if (user != state_->unanalysed_users.end())
    surveyed.source.refuse({Refusal::Kind::unanalysed_user, shortened(user->second)});
  return surveyed;
}

std::optional<SourceFacts> ArrayUses::facts_for(const std::string& kernel_symbol, const ArrayId& array) const {
  const auto& [kernel, arrays] = state_->kernels.at(kernel_symbol);
  const clang::VarDecl& variable = *arrays.at(array);
  const ArraySurvey& found = state_->survey_of(variable);
  if (state_->parsed.text().tokens_in(variable.getLocation()).empty()) return std::nullopt;
  if (const auto known = state_->facts.find({kernel_symbol, array}); known != state_->facts.end()) return known->second;
  SourceFacts facts{.of_accesses = trace_accesses(state_->tracer_for(variable), variable, found),
                    .constant_overrun = found.constant_overrun,
                    .term_in_use = term_in_use(variable, state_->parsed.text())};

  BuildTracer guards = state_->tracer_for(variable);
  guards.add_kernel(*kernel);
  for (const ReachableCode::Mention& mention : state_->code.mentions_of(variable))
    guards.add_subscript(mention, /*needs_block=*/true);
  facts.of_guards = guards.finish();

  BuildTracer sizes = state_->tracer_for(variable);
  sizes.add_shared_variables(*kernel);
  const clang::ASTContext& ast = variable.getASTContext();
  for (const clang::VarDecl* other : llvm::make_second_range(arrays)) {
    if (other->hasExternalStorage()) continue;
    sizes.add_type(*other);
    facts.declared_bytes =
        llvm::alignTo(facts.declared_bytes, ast.getDeclAlign(other, /*ForAlignof=*/true).getQuantity()) +
        ast.getTypeSizeInChars(other->getType()).getQuantity();
    if (other != &variable && state_->is_fragile(*other)) facts.fragile_neighbour = other->getNameAsString();
  }
  facts.of_other_arrays = sizes.finish();
  return state_->facts[{kernel_symbol, array}] = facts;
}

}  // namespace lds
