#include "analyzer/frontend/translation_unit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/DebugInfoMetadata.h>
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
bool may_launch_otherwise_on_host(const Reading& reading) {
  const auto has_any = [&](llvm::ArrayRef<llvm::StringLiteral> words) {
    return llvm::any_of(users_texts(reading.ast().getSourceManager()), [&](llvm::StringRef text) {
      return llvm::any_of(words, [&](llvm::StringRef word) { return text.contains(word); });
    });
  };
  return has_any(kDeviceSideMacros) && (!reading.program().launchers.empty() || has_any(kSignsOfLaunch));
}

}  // namespace

TranslationUnit::TranslationUnit(ParseRequest request) : request_(std::move(request)) {
  auto [reading, is_repeatable] = read_at_best(request_);
  reading_ = std::move(reading);
  if (is_repeatable) headers_to_repeat_ = reading_->headers();
  if (const Failure* error = reading_->fatal_error()) {
    report_fatal(*error);
    return;
  }
  links_.headers = reading_->parser().notes().files;
  list_kernels();
  list_omissions(*reading_, request_, diagnostics_);
  if (!kernels_.empty() && may_launch_otherwise_on_host(*reading_)) take_launches_from_host_side();
}

TranslationUnit::~TranslationUnit() = default;

llvm::Module& TranslationUnit::module() const { return *reading_->generator().GetModule(); }

std::vector<SurveyedArray> TranslationUnit::arrays_of(const Kernel& kernel, const std::string& name) const {
  if (!survey_) survey_.emplace(*reading_);
  return survey_->arrays_of(kernel.symbol, name);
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
  HostRun host = HostInterpreter::find_launches(reading_->ast(), reading_->program(), request_.incoming);
  links_.external_calls = std::move(host.external_calls);
  links_.entry_points = std::move(host.entry_points);
  for (const clang::FunctionDecl* function : reading_->program().kernels) {
    if (!reading_->is_wanted(*function) || reading_->damage().error_behind(*function) != nullptr) continue;
    if (!reading_->needs_code(*function)) continue;
    const clang::FunctionDecl& subject = reading_->subject_of(function);
    Kernel kernel = describe_kernel(*function, host.launches, request_.incoming);
    kernel.name = display_name(subject);
    kernel.location = location_of(reading_->ast().getSourceManager(), subject.getLocation());
    kernel.symbol = reading_->symbol_of(*function);
    kernel.assumptions = assumptions();
    Hints found = hints_for(subject, *reading_, request_.configured);
    kernel.hints = std::move(found.hints);
    llvm::append_range(diagnostics_.errors, found.faults);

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

std::vector<std::string> TranslationUnit::assumptions() const {
  std::vector<std::string> sentences;
  for (const auto& [name, header] : reading_->found_headers()) {
    if (header.has_rivals) sentences.push_back(fmt::format("'{}' is {}", name, shortest_path(header.path)));
  }
  // A specialisation that Clang drops leaves the general template in its place, with no error in the kernel.
  for (const CompileError& error : reading_->parser().errors().errors()) {
    std::string line = error.failure.excerpt.line;
    std::erase(line, ' ');
    if (error.functions.empty() && line.starts_with("template<>"))
      sentences.push_back(fmt::format("the specialisation at line {} does not apply ({})", error.failure.location.line,
                                      error.failure.message));
  }
  const std::set<std::string>& macros = reading_->parser().notes().defaulted_macros;
  if (!macros.empty()) sentences.push_back(fmt::format("no missing header defines {}", fmt::join(macros, " or ")));
  return sentences;
}

/// The host may see other constants and other launches than the device does.
void TranslationUnit::take_launches_from_host_side() {
  ParseRequest request = request_;
  for (const llvm::StringRef macro : kDeviceSideMacros) request.flags.preprocessor.push_back("-U" + macro.str());
  // The toolkit's headers do not bear this.
  const Reading host(request, reading_->headers() == Headers::with_library ? Headers::with_library : Headers::stand_ins,
                     reading_->amendments(), Reading::Product::ast);
  if (host.fatal_error() != nullptr || host.shortfall() > reading_->shortfall()) return;
  const HostRun run = HostInterpreter::find_launches(host.ast(), host.program(), request_.incoming);
  for (const clang::FunctionDecl* function : host.program().kernels) {
    if (host.damage().error_behind(*function) != nullptr) continue;
    const Kernel twin = describe_kernel(*function, run.launches, request_.incoming);
    for (Kernel& kernel : kernels_) {
      if (kernel.name == twin.name && kernel.location == twin.location &&
          kernel.parameters.size() == twin.parameters.size())
        kernel.launches = twin.launches;
    }
  }
}

SourceAccess TranslationUnit::access_at(const Kernel& kernel, const llvm::DILocation* location, bool writes,
                                        const std::string& array) const {
  const auto function_named = [&](llvm::StringRef symbol) -> const clang::FunctionDecl* {
    const auto* function =
        llvm::dyn_cast_if_present<clang::FunctionDecl>(reading_->generator().GetDeclForMangledName(symbol));
    return function != nullptr ? function->getDefinition() : nullptr;
  };
  const clang::SourceManager& sources = reading_->ast().getSourceManager();
  bool in_library = false;
  bool has_one_pitch = false;
  for (; location != nullptr; location = location->getInlinedAt()) {
    const llvm::DISubprogram* scope = location->getScope()->getSubprogram();
    const clang::FunctionDecl* function =
        function_named(scope->getLinkageName().empty() ? scope->getName() : scope->getLinkageName());
    if (function == nullptr || function->isImplicit() || &reading_->subject_of(function) != function ||
        location->getLine() == 0)
      continue;
    if (sources.isInSystemHeader(function->getLocation())) {
      has_one_pitch |= function->getNameAsString().ends_with("_matrix_sync");
      in_library |= !location_of(sources, function->getLocation()).file.starts_with(kStandInFolder);
      continue;
    }
    SourceAccess access = find_source_access(*function, {location->getLine(), location->getColumn(), writes, array});
    access.in_library = in_library;
    access.has_one_pitch = has_one_pitch;
    return access;
  }
  return find_source_access(reading_->subject_of(function_named(kernel.symbol)), {.array = array});
}

}  // namespace lds
