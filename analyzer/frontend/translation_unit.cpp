#include "analyzer/frontend/translation_unit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/clang/stand_in_headers.h"
#include "analyzer/frontend/host/kernel_description.h"
#include "analyzer/frontend/parse/launch_comments.h"
#include "analyzer/frontend/parse/parse_strategy.h"
#include "analyzer/frontend/parse/skipped_kernels.h"

namespace lds {
namespace {

constexpr std::array<llvm::StringLiteral, 2> kDeviceSideMacros = {"__CUDA_ARCH__", "__HIP_DEVICE_COMPILE__"};
constexpr std::array<llvm::StringLiteral, 3> kSignsOfLaunch = {"<<<", "LaunchKernel", "LaunchCooperativeKernel"};

/// It does not go by the kernels that are asked for, so that each has the same launches whichever those are.
bool may_launch_otherwise_on_host(const ParsedFile& parsed) {
  const auto has_any = [&](llvm::ArrayRef<llvm::StringLiteral> words) {
    return llvm::any_of(users_texts(parsed.ast().getSourceManager()), [&](llvm::StringRef text) {
      return llvm::any_of(words, [&](llvm::StringRef word) { return text.contains(word); });
    });
  };
  return has_any(kDeviceSideMacros) && (!parsed.program().launchers.empty() || has_any(kSignsOfLaunch));
}

}  // namespace

TranslationUnit::TranslationUnit(ParseRequest request) : request_(std::move(request)) {
  auto [parsed, is_repeatable] = read_at_best(request_);
  parsed_ = std::move(parsed);
  if (is_repeatable) headers_to_repeat_ = parsed_->headers();
  if (const Failure* error = parsed_->fatal_error()) {
    report_fatal(*error);
    return;
  }
  links_.headers = parsed_->parser().record().files;
  list_kernels();
  list_skipped_kernels(*parsed_, request_, diagnostics_);
  if (!kernels_.empty() && may_launch_otherwise_on_host(*parsed_)) take_launches_from_host_side();
}

TranslationUnit::~TranslationUnit() = default;

llvm::Module& TranslationUnit::module() const { return *parsed_->generator().GetModule(); }

const ArrayUses& TranslationUnit::arrays() const {
  if (!arrays_) arrays_.emplace(*parsed_);
  return *arrays_;
}

void TranslationUnit::report_fatal(Failure error) {
  if (!is_header(request_.file.path)) {
    diagnostics_.errors.push_back(std::move(error));
    return;
  }
  diagnostics_.skipped.insert(SkippedKernel{{request_.file.path}});
  diagnostics_.notes.push_back(
      {FindingCode::not_analysed, Severity::note, error.location,
       fmt::format("'{}' is not analysed, as it does not compile by itself: {}", request_.file.path, error.message),
       error.excerpt});
}

void TranslationUnit::list_kernels() {
  HostRun host = HostInterpreter::find_launches(parsed_->ast(), parsed_->program(), request_.incoming);
  links_.external_calls = std::move(host.external_calls);
  links_.entry_points = std::move(host.entry_points);
  for (const clang::FunctionDecl* function : parsed_->program().kernels) {
    if (!parsed_->is_wanted(*function) || parsed_->taint().tainting_error(*function) != nullptr) continue;
    if (!parsed_->needs_code(*function)) continue;
    const clang::FunctionDecl& subject = parsed_->subject_of(function);
    Kernel kernel = describe_kernel(*function, host.launches, request_.incoming);
    kernel.name = display_name(subject);
    kernel.location = location_of(parsed_->ast().getSourceManager(), subject.getLocation());
    kernel.symbol = parsed_->symbol_of(*function);
    kernel.assumptions = assumptions();
    Hints found = hints_for(subject, *parsed_, request_.configured);
    kernel.hints = std::move(found.hints);
    llvm::append_range(diagnostics_.errors, found.errors);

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
  // A specialisation that Clang drops leaves the general template in its place, with no error in the kernel.
  for (const CompileError& error : parsed_->parser().errors().errors()) {
    const Failure& failure = error.failure;
    std::string line = failure.excerpt.line;
    std::erase(line, ' ');
    if (error.functions.empty() && line.starts_with("template<>"))
      made.push_back(Assumption::of(specialisation_ignored, std::to_string(failure.location.line), failure.message));
  }
  const std::set<std::string>& macros = parsed_->parser().record().defaulted_macros;
  if (!macros.empty()) made.push_back(Assumption::of(macros_undefined, llvm::join(macros, " or ")));
  return made;
}

/// The host may see other constants and other launches than the device does.
void TranslationUnit::take_launches_from_host_side() {
  ParseRequest request = request_;
  for (const llvm::StringRef macro : kDeviceSideMacros) request.flags.preprocessor.push_back("-U" + macro.str());
  // The toolkit's headers do not bear this.
  const ParsedFile host(request,
                        parsed_->headers() == HeaderSet::with_library ? HeaderSet::with_library : HeaderSet::stand_ins,
                        parsed_->patches(), ParsedFile::Product::ast);
  if (host.fatal_error() != nullptr || host.losses() > parsed_->losses()) return;
  const HostRun run = HostInterpreter::find_launches(host.ast(), host.program(), request_.incoming);
  for (const clang::FunctionDecl* function : host.program().kernels) {
    if (host.taint().tainting_error(*function) != nullptr) continue;
    const Kernel twin = describe_kernel(*function, run.launches, request_.incoming);
    for (Kernel& kernel : kernels_) {
      if (kernel.name == twin.name && kernel.location == twin.location &&
          kernel.parameters.size() == twin.parameters.size())
        kernel.launches = twin.launches;
    }
  }
}

SourceAccess TranslationUnit::access_at(const Kernel& kernel, const AccessSite& site) const {
  const auto function_named = [&](llvm::StringRef symbol) -> const clang::FunctionDecl* {
    const auto* function =
        llvm::dyn_cast_if_present<clang::FunctionDecl>(parsed_->generator().GetDeclForMangledName(symbol));
    return function != nullptr ? function->getDefinition() : nullptr;
  };
  const clang::SourceManager& sources = parsed_->ast().getSourceManager();
  bool in_library = false;
  bool has_one_pitch = false;
  for (const auto& [symbol, location] : site.frames) {
    const clang::FunctionDecl* function = function_named(symbol);
    if (function == nullptr || function->isImplicit() || &parsed_->subject_of(function) != function ||
        location.line == 0)
      continue;
    if (sources.isInSystemHeader(function->getLocation())) {
      has_one_pitch |= function->getNameAsString().ends_with("_matrix_sync");
      in_library |= !location_of(sources, function->getLocation()).file.starts_with(kStandInFolder);
      continue;
    }
    SourceAccess access = find_source_access(*parsed_, *function, location, site);
    access.in_library = in_library;
    access.has_one_pitch = has_one_pitch;
    return access;
  }
  return find_source_access(*parsed_, parsed_->subject_of(function_named(kernel.symbol)), {}, site);
}

}  // namespace lds
