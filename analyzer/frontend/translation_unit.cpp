#include "analyzer/frontend/translation_unit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/host/kernel_description.h"
#include "analyzer/frontend/parse/inactive_branches.h"
#include "analyzer/frontend/parse/internal_names.h"
#include "analyzer/frontend/parse/launch_comments.h"
#include "analyzer/frontend/parse/parse_strategy.h"
#include "analyzer/frontend/parse/skipped_kernels.h"
#include "analyzer/frontend/parse/unseen_code.h"
#include "analyzer/frontend/sites/site_finder.h"
#include "analyzer/frontend/tiles/name_definitions.h"

namespace lds {

TranslationUnit::TranslationUnit(ParseInput input, const std::optional<ParseRecipe>& recipe,
                                 std::span<const ExternalCall> incoming, const ParseEnvironment& environment,
                                 const HostSideSource& read_ahead)
    : input_(std::move(input)), environment_(environment) {
  parsed_ = ParseStrategy(input_, environment_, ParseStrategy::Product::code).parse(recipe);
  recipe_ = parsed_->recipe();
  if (const Failure* error = parsed_->fatal_error()) {
    report_fatal(*error);
    hide_internal_names(input_, diagnostics_);
    return;
  }
  links_.headers = parsed_->parser().record().files;
  list_kernels(incoming);
  list_skipped_kernels(*parsed_, input_, environment_.dependencies, diagnostics_);
  list_unseen_code(*parsed_, diagnostics_);
  list_inactive_branches(*parsed_, diagnostics_);
  hide_internal_names(input_, diagnostics_);

  if (!recipe_.host_launches) recipe_.host_launches = launches_on_host(incoming, read_ahead);
  for (Kernel& kernel : kernels_) {
    if (recipe_.host_launches->contains(kernel.symbol)) kernel.launches = recipe_.host_launches->at(kernel.symbol);
  }
}

TranslationUnit::~TranslationUnit() = default;

CompileFlags TranslationUnit::flags_needed() const {
  CompileFlags flags = input_.flags;
  for (const std::string& folder : parsed_->implied_include_folders())
    llvm::append_values(flags.preprocessor, "-I", folder);
  return flags;
}

std::set<std::string> TranslationUnit::instances() const {
  std::set<std::string> names = recipe_.patches.instances;
  // An instance that Clang has not made may be another file's. If the code has errors, they may be why.
  if (diagnostics_.errors.empty() && parsed_->fatal_error() == nullptr)
    std::erase_if(names, [&](const std::string& name) { return parsed_->instance(name) == nullptr; });
  return names;
}

std::string TranslationUnit::wrapper_text() const { return parsed_->wrapper_text(); }

bool TranslationUnit::is_in_comment(const Failure& error) const { return faulty_comments_.contains(error.location); }

llvm::Module& TranslationUnit::module() const { return *parsed_->generator().GetModule(); }

const ArrayUses& TranslationUnit::arrays() const {
  if (!arrays_) arrays_.emplace(*parsed_);
  return *arrays_;
}

TileSurvey& TranslationUnit::tiles() const {
  if (!tiles_) tiles_.emplace(*parsed_);
  return *tiles_;
}

NameDefinitions TranslationUnit::definitions_of(const std::string& name) const {
  return parsed_->fatal_error() == nullptr ? find_definitions(*parsed_, name) : NameDefinitions();
}

void TranslationUnit::report_fatal(Failure error) {
  if (!is_header(input_.file.path)) {
    diagnostics_.errors.push_back(std::move(error));
    return;
  }
  diagnostics_.skipped.insert(SkippedKernel{{input_.file.path}});
  diagnostics_.notes.push_back(
      {FindingCode::not_analysed, Severity::note, error.location,
       fmt::format("'{}' is not analysed, as it does not compile by itself: {}", input_.file.path, error.message),
       error.excerpt});
}

void TranslationUnit::list_kernels(std::span<const ExternalCall> incoming) {
  HostRun host = find_launches(parsed_->ast(), parsed_->program(), incoming);
  links_.external_calls = std::move(host.external_calls);
  links_.entry_points = std::move(host.entry_points);
  for (const clang::FunctionDecl* function : parsed_->program().kernels) {
    if (!parsed_->is_wanted(*function) || parsed_->taint().tainting_error(*function) != nullptr) continue;
    if (!parsed_->needs_code(*function)) continue;
    const clang::FunctionDecl& subject = parsed_->subject_of(function);
    Kernel kernel = describe_kernel(*function, host.launches, incoming);
    kernel.name = display_name(subject);
    kernel.location = location_of(parsed_->ast().getSourceManager(), subject.getLocation());
    kernel.symbol = parsed_->symbol_of(*function);
    kernel.assumptions = assumptions();
    Hints found = hints_for(subject, *parsed_, input_.configured);
    kernel.hints = std::move(found.hints);
    llvm::append_range(diagnostics_.errors, found.errors);
    for (const Failure& error : found.errors) faulty_comments_.insert(error.location);

    const llvm::Function* code = module().getFunction(kernel.symbol);
    if (code != nullptr && !code->isDeclaration()) {
      kernels_.push_back(std::move(kernel));
    } else {
      diagnostics_.skipped.insert({kernel.location, kernel.name});
      diagnostics_.notes.push_back(
          {FindingCode::not_analysed, Severity::note, kernel.location,
           fmt::format("'{}' is not analysed: the compiler emits no code for it", kernel.name)});
    }
  }
}

std::vector<Assumption> TranslationUnit::assumptions() const {
  using enum Assumption::Kind;
  std::vector<Assumption> made;
  for (const auto& [name, header] : parsed_->found_headers()) {
    if (header.has_rivals) made.push_back(Assumption::of(header_choice, name, shortest_path(header.path)));
  }
  if (const std::optional<BuildFile>& file = parsed_->recipe().build_file)
    made.push_back(Assumption::of(flags_of_build_file, llvm::join(file->flags, " "), shortest_path(file->path)));
  // A specialisation that Clang drops leaves the general template in its place, with no error in the kernel.
  for (const CompileError& error : parsed_->parser().errors().errors()) {
    const Failure& failure = error.failure;
    const std::vector<SourceToken> line = tokens_of(failure.excerpt.line);
    if (error.functions.empty() && line.size() > 2 && line[0].text == "template" && line[2].text == ">")
      made.push_back(Assumption::of(specialisation_ignored, cite(failure.location, input_.file.path), failure.message));
  }
  const std::set<std::string>& macros = parsed_->parser().record().defaulted_macros;
  if (!macros.empty()) made.push_back(Assumption::of(macros_undefined, llvm::join(macros, " or ")));
  return made;
}

/// The host side counts only if as much of the file comes through there.
HostLaunches TranslationUnit::launches_on_host(std::span<const ExternalCall> incoming,
                                               const HostSideSource& read_ahead) const {
  const std::optional<ParseRecipe> recipe = kernels_.empty() ? std::nullopt : host_side_recipe(*parsed_);
  if (!recipe) return {};
  std::optional<HostSide> host = read_ahead ? read_ahead(*recipe) : std::nullopt;
  if (!host) host = read_host_side(input_, *recipe, incoming, environment_);
  return host->losses <= parsed_->losses() ? host->launches_of(kernels_) : HostLaunches();
}

SourceAccess TranslationUnit::access_at(const Kernel& kernel, const AccessSite& site) const {
  if (!sites_) sites_ = std::make_unique<SiteFinder>(*parsed_);
  SourceAccess access = sites_->access_at(kernel, site);
  const llvm::GlobalVariable* array = site.array ? module().getNamedGlobal(site.array.symbol) : nullptr;
  if (access.tile.empty() && array != nullptr && array->isDeclaration())
    access.tile = tiles().name_at(kernel.symbol, site.array, access.location, access.calls);
  return access;
}

FileLinks find_external_calls(ParseInput input, const std::optional<ParseRecipe>& recipe,
                              const ParseEnvironment& environment) {
  const std::unique_ptr<ParsedFile> parsed =
      ParseStrategy(input, environment, ParseStrategy::Product::ast).parse(recipe);
  if (parsed->fatal_error() != nullptr) return {};
  return {.headers = parsed->parser().record().files,
          .external_calls = find_launches(parsed->ast(), parsed->program(), {}).external_calls};
}

}  // namespace lds
