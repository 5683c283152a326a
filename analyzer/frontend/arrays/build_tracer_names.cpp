// The part of BuildTracer that goes by the text.

#include "analyzer/frontend/arrays/build_tracer.h"

#include <clang/AST/DeclTemplate.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/parse/branch_flags.h"
#include "analyzer/frontend/parse/launch_text.h"
#include "support/text.h"

namespace lds {
namespace {

using enum Caveat::Kind;

/// The compiler's own, which differ from one architecture to the next.
constexpr std::array<llvm::StringLiteral, 3> kMacrosOfTarget = {"__CUDA_ARCH__", "__AMDGCN_WAVEFRONT_SIZE",
                                                                "__AMDGCN_WAVEFRONT_SIZE__"};

/// Such as `#define HD __host__ __device__`, which is empty in a build for the host.
bool only_qualifies(llvm::ArrayRef<Macro> definitions) {
  const auto qualifies = [](const TextToken& token) {
    return llvm::is_contained(
        {"__host__", "__device__", "__forceinline__", "__inline__", "inline", "static", "__restrict__"}, token.text);
  };
  return llvm::all_of(definitions, [&](const Macro& macro) { return llvm::all_of(macro.body, qualifies); }) &&
         llvm::any_of(definitions, [](const Macro& macro) { return !macro.body.empty(); });
}

/// A name such as `x` may be declared in every kernel of a file, so most scopes are ruled out by their places alone.
bool is_within(const TextToken& token, const clang::Decl& scope, const UserText& text) {
  const clang::SourceManager& sources = scope.getASTContext().getSourceManager();
  const clang::SourceRange range = scope.getSourceRange();
  const clang::FileID file = sources.getFileID(token.location);
  if (sources.isInFileID(range.getBegin(), file) && sources.isInFileID(range.getEnd(), file))
    return range.getBegin() <= token.location && token.location <= range.getEnd();
  return is_among(token, text.tokens_in(range));
}

}  // namespace

BuildTracer::BuildTracer(const ParsedFile& parsed, const ReachableCode& code, const HostRun& host,
                         const clang::VarDecl& array)
    : parsed_(parsed),
      text_(parsed.text()),
      code_(code),
      host_(host),
      array_(text_.tokens_in(array.getLocation()).front()) {
  set_by_flags_.insert_range(kMacrosOfTarget);
  if (parsed.input().dialect == Dialect::hip) set_by_flags_.insert("warpSize");
  set_by_flags_.insert_range(macros_set_by(parsed.input().flags));
}

std::optional<Caveat> BuildTracer::finish() {
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile
  for (std::size_t i = 0; i < functions_.size(); ++i) add_discarded_code(*functions_[i]);
  for (const clang::FunctionDecl* function : functions_) check_other_branches(*function);
  return caveat_;
}

void BuildTracer::note(Caveat::Kind kind, llvm::StringRef subject, const Branch* branch) {
  if (caveat_) return;
  caveat_ = Caveat{kind, subject.str()};
  if (branch == nullptr) return;
  const TextTokens directive = branch->first().directive;
  caveat_->subject = shortened(std::string(directive.front().text.begin(), directive.back().text.end()));
  std::erase_if(caveat_->subject, [](char c) { return c == '\\' || c == '\r' || c == '\n'; });
  caveat_->place = location_of(parsed_.ast().getSourceManager(), directive.front().location);
}

/// For code that only another build has. That does not matter if the array is not in that build.
void BuildTracer::note_inactive(const Branch& branch) {
  const Branch* choice = &branch;
  while (choice->is_fixed && choice->parent != nullptr) choice = choice->parent;
  if (!branch.excludes(array_)) note(conditional_code, "", choice);
}

/// The innermost branch around a token that a build may choose, and that is not around the array too. In host code, the
/// same goes for one around a launch.
const Branch* BuildTracer::choice_around(const TextToken& token, const clang::FunctionDecl* function) const {
  for (const Branch* branch = token.branch; branch != nullptr; branch = branch->parent) {
    const bool has_launch = is_on_host(function) &&
                            llvm::any_of(launches_, [&](const TextToken* launch) { return branch->contains(*launch); });
    if (!branch->is_fixed && !has_launch && !branch->contains(array_)) return branch;
  }
  return nullptr;
}

/// `function` is the instance that the tokens are compiled in, if that is known. `use` is where their macro is used, if
/// they are a macro's.
void BuildTracer::add_tokens(TextTokens tokens, const clang::FunctionDecl* function, const TextToken* use) {
  for (const TextToken& token : tokens) {
    if (caveat_) return;
    if ((token.in_directive && use == nullptr) || token.is_dead() ||
        !done_.emplace(&token, function, Step::tokens).second)
      continue;
    // Code that only another build has is judged by check_other_branches, where that is done.
    if (!token.is_active && use == nullptr && functions_.contains(function) && !is_on_host(function)) continue;
    if (const Branch* choice = choice_around(token, function)) note(conditional_code, "", choice);
    if (token.text == "##" && use != nullptr) note(pasted_name, use->text);
    if (token.is_identifier()) add_name(token, function, use != nullptr ? *use : token);
  }
}

/// Adds only that a name has no other meaning in another build, and not what is behind it.
void BuildTracer::add_meaning(const TextToken& name) {
  const llvm::ArrayRef<Macro> macros = text_.definitions_of(name.text);
  const auto is_chosen = [&](const Macro& macro) {
    return !macro.name->is_dead() && choice_around(*macro.name, nullptr) != nullptr;
  };
  if (set_by_flags_.contains(name.text) || (llvm::any_of(macros, is_chosen) && !only_qualifies(macros)))
    note(settable_macro, name.text);
  for (const TextToken* undefinition :
       macros.empty() ? llvm::ArrayRef<const TextToken*>() : text_.undefinitions_of(name.text)) {
    if (!undefinition->is_dead() && choice_around(*undefinition, nullptr) != nullptr) note(settable_macro, name.text);
  }
  if (name.is_member()) return;
  names_.try_emplace(name.text, AllowedUse::any);
  check_twins(name);
}

/// Another build may have a twin in place of a declaration, or add an overload, a specialisation or a nearer one.
void BuildTracer::check_twins(const TextToken& name) {
  std::set<const TextToken*> declared;
  for (const clang::NamedDecl* declaration : parsed_.names().declarations_of(name.text)) {
    if (is_kernel(*declaration)) return;
    if (function_of(*declaration) != nullptr || declaration->isTemplateParameter()) continue;
    const TextTokens own = text_.tokens_in(declaration->getLocation());
    if (!own.empty()) declared.insert(&own.front());
  }
  for (const TextToken* own : declared) {
    if (const Branch* choice = choice_around(*own, nullptr)) note(conditional_code, "", choice);
  }
  for (const TextToken* other : parsed_.names().inactive_uses_of(name.text)) {
    const bool may_be_overload = name.next().text == "(" && other->next().text == "(";
    if ((!declared.empty() || may_be_overload) && seems_declared(*other) && !other->branch->contains(name))
      note_inactive(*other->branch);
  }
  for (const TextToken* directive :
       declared.size() > 1 ? parsed_.names().using_directives() : llvm::ArrayRef<const TextToken*>()) {
    if (const Branch* choice = choice_around(*directive, nullptr)) note_inactive(*choice);
  }
}

void BuildTracer::add_name(const TextToken& name, const clang::FunctionDecl* function, const TextToken& use) {
  add_meaning(name);
  for (const Macro& macro : text_.definitions_of(name.text)) {
    if (!only_qualifies(text_.definitions_of(name.text))) add_tokens(macro.body, function, &use);
  }
  // A member is found with its class, to which the type of the object leads.
  if (name.is_member()) return;
  for (const clang::NamedDecl* declaration : parsed_.names().declarations_of(name.text))
    add_declaration(*declaration, function, use);
}

void BuildTracer::add_declaration(const clang::NamedDecl& declaration, const clang::FunctionDecl* function,
                                  const TextToken& use) {
  if (is_kernel(declaration)) return;
  const clang::Decl* owner = declaration.isTemplateParameter() ? llvm::cast<clang::Decl>(declaration.getDeclContext())
                                                               : function_of(declaration);
  const bool is_local = owner != nullptr && !llvm::isa<clang::TranslationUnitDecl>(owner);
  if (is_local) {
    const bool is_own_parameter =
        declaration.isTemplateParameter() && function != nullptr && function->getLocation() == owner->getLocation();
    if (!is_own_parameter && !is_within(use, *owner, text_)) return;
  }
  if (declaration.isTemplateParameter()) {
    for (const clang::FunctionDecl* instance = function; instance != nullptr; instance = function_of(*instance))
      add_arguments(*instance, /*with_values=*/false);
  }
  // An enumerator with no value of its own takes that from those before it.
  const clang::Decl& whole = llvm::isa<clang::EnumConstantDecl>(declaration)
                                 ? *llvm::cast<clang::Decl>(declaration.getDeclContext())
                                 : declaration;
  add_tokens(text_.tokens_in(whole.getSourceRange()), is_local || declaration.isCXXClassMember() ? function : nullptr);
}

void BuildTracer::add_shared_variables(const clang::FunctionDecl& kernel) {
  add_discarded_code(kernel);
  std::vector<TextTokens> code = {text_.tokens_in(kernel.getSourceRange())};
  llvm::StringSet<> met;
  while (!code.empty() && !caveat_) {
    const TextTokens next = code.back();
    code.pop_back();
    text_.may_expand_to(next, [&](const TextToken& token) {
      const Branch* choice = token.text == "__shared__" ? choice_around(token, nullptr) : nullptr;
      if (choice != nullptr) note_inactive(*choice);
      if (!token.is_identifier() || !met.insert(token.text).second) return false;
      for (const TextToken* twin : parsed_.names().inactive_uses_of(token.text)) {
        if (token.next().text == "(" && twin->next().text == "(" && seems_declared(*twin))
          code.push_back(twin->branch->body);
      }
      for (const clang::NamedDecl* declaration : parsed_.names().declarations_of(token.text)) {
        if (!is_kernel(*declaration) && function_of(*declaration) == nullptr)
          code.push_back(text_.tokens_in(declaration->getSourceRange()));
      }
      return false;
    });
  }
}

void BuildTracer::check_other_callers(const clang::FunctionDecl& function) {
  if (function.getIdentifier() == nullptr) return;
  for (const TextToken* other : parsed_.names().inactive_uses_of(function.getName())) {
    if (!is_kernel(function)) note_inactive(*other->branch);
    if (!is_kernel(function)) continue;
    const auto is_same_instance = [&](const TextToken* launch) {
      return template_arguments_after(*launch) == template_arguments_after(*other);
    };
    if (is_in_launch(*other, text_)) {
      check_other_launch(*other);
    } else if (function.isTemplateInstantiation() &&
               (other->next().text == "(" || llvm::none_of(launches_, is_same_instance))) {
      note_inactive(*other->branch);
    }
  }
}

void BuildTracer::check_other_launch(const TextToken& kernel) {
  const std::optional<TwinLaunches> twins = twins_of_launch(kernel, text_);
  const auto is_alike = [&](const LaunchText& taken) {
    return taken.block == twins->skipped.block && taken.template_arguments == twins->skipped.template_arguments;
  };
  if (twins && llvm::any_of(twins->taken, is_alike)) return;
  if (!is_for_host_side(settings_to_reach(kernel))) {
    note_inactive(*kernel.branch);
    return;
  }
  // The host's side has been analysed by a parse of its own. Here it has only its text, so all of that is followed.
  for (const TextToken& token : kernel.branch->body) {
    if (token.branch != kernel.branch) note_inactive(*token.branch);
    if (token.is_identifier()) add_name(token, nullptr, token);
  }
}

void BuildTracer::check_other_branches(const clang::FunctionDecl& function) {
  const TextTokens body = text_.tokens_in(function.getBody()->getSourceRange());
  for (const Branch& branch : text_.branches()) {
    if (!is_among(branch.directive.front(), body)) continue;
    // Another build lacks the branches that this one takes, which matters if they hold a part of a statement.
    const bool may_be_left_out = branch.is_taken && !branch.is_fixed && !branch.contains(array_);
    if (!branch.is_alternative() && !may_be_left_out) continue;
    if ((!branch.is_taken && may_change_any(branch.body, names_, parsed_)) ||
        (!is_on_host(&function) && !only_adds_statements(branch, text_)))
      note_inactive(branch);
  }
  for (const TextToken& token : body) {
    if (token.in_directive || text_.definitions_of(token.text).empty() || token.is_dead()) continue;
    if (const Macro* twin = twin_that_matters(token, names_, !is_on_host(&function), parsed_))
      note_inactive(*twin->name->branch);
  }
}

}  // namespace lds
