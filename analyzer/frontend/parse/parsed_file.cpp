#include "analyzer/frontend/parse/parsed_file.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include "analyzer/cache/file_dependencies.h"
#include "analyzer/core/instance_name.h"
#include "analyzer/core/kernel.h"
#include "analyzer/frontend/clang/clang_command.h"
#include "analyzer/frontend/clang/declarations.h"
#include "analyzer/frontend/clang/device_library.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/clang/stand_in_headers.h"
#include "analyzer/frontend/clang/written_variables.h"
#include "analyzer/frontend/parse/lost_mentions.h"
#include "analyzer/frontend/parse/remembered_includes.h"
#include "analyzer/project/launch_hint.h"
#include "analyzer/project/sdk.h"

namespace lds {
namespace {

constexpr llvm::StringLiteral kInstancePrefix = "__lds_instance_";
constexpr llvm::StringLiteral kWrapperPrefix = "__lds_wrapper_";

const clang::FunctionDecl* function_named_in(const clang::Stmt* statement,
                                             llvm::function_ref<bool(const clang::FunctionDecl&)> fits) {
  if (statement == nullptr) return nullptr;
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement)) {
    const clang::FunctionDecl* function = reference->getDecl()->getAsFunction();
    if (function == nullptr || !fits(*function)) return nullptr;
    return function->isInvalidDecl() ? function : function->getDefinition();
  }
  for (const clang::Stmt* child : statement->children()) {
    if (const clang::FunctionDecl* function = function_named_in(child, fits)) return function;
  }
  return nullptr;
}

/// Those that a line assigns to, or takes the address of.
void note_variables_set(llvm::StringRef line, llvm::StringSet<>& names) {
  static const llvm::Regex kSetting(
      R"(([A-Za-z_][A-Za-z0-9_]*)(\.[xyz])? *([-+*/%|]|<<|>>)?=[^=]|[(,] *&([A-Za-z_][A-Za-z0-9_]*))");
  for (llvm::SmallVector<llvm::StringRef, 5> found; kSetting.match(line, &found);
       line = line.substr(found[0].end() - line.begin()))
    names.insert(found[1].empty() ? found[4] : found[1]);
}

}  // namespace

ParsedFile::ParsedFile(const ParseInput& input, ParseRecipe recipe, const ParseEnvironment& environment,
                       bool stops_for_sdk)
    : input_(input), environment_(environment), recipe_(std::move(recipe)) {
  context_.setDiscardValueNames(true);
  // What the optimiser has to say, such as that a loop was not unrolled, is the compiler's business.
  context_.setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});

  if (headers() == HeaderSet::installed) sdk_ = find_sdk(input.dialect, input.target.vendor, input.flags);
  CompileFlags flags = input.flags;
  if (headers() == HeaderSet::with_library)
    flags.preprocessor.insert(flags.preprocessor.begin(),
                              {"-std=c++20", "-include", fmt::format("{}/lds/library.h", kStandInFolder)});
  const std::vector<std::string> command = clang_command(input.file.path, input.dialect, input.target, flags, sdk_);
  std::map<std::string, std::string> texts = patches().repaired_texts;
  std::string& text = texts.try_emplace(command.back(), input.file.text).first->second;
  text += appended_text();
  for (const auto& edited : input.edited_texts) {
    if (llvm::none_of(texts, [&](const auto& known) { return real_path(known.first) == edited.first; }))
      texts.insert(edited);
  }
  run_parser(
      {command, std::move(texts), input.file.text, recipe_.admits_clang ? CompilerMacros::clang : CompilerMacros::nvcc,
       std::bind_front(&ParsedFile::find_header, this)},
      stops_for_sdk);
  if (fatal_error() != nullptr || parser_->has_stopped()) return;

  may_have_skipped_too_much_ = !recipe_.needs_all_bodies && parser_->may_have_skipped_too_much();
  program_ = HostProgram::survey(ast(), input.wanted_externals);
  for (const CompileError& error : parser_->errors().errors()) {
    note_variables_set(error.failure.excerpt.line, program_.set_in_broken_code);
    program_.broken_functions.insert_range(error.functions);
  }
  taint_.emplace(ast(), parser_->errors().errors(), parser_->record());
  if (!parser_->errors().errors().empty()) add_lost_mentions(ast(), parser_->record(), *taint_, program_);
}

void ParsedFile::run_parser(const ParserInput& source, bool stops_for_sdk) {
  const Precompiling usually = headers() == HeaderSet::stand_ins ? Precompiling::at_once : Precompiling::if_asked_again;
  const auto run = [&](StandardIncludes moved) {
    found_headers_.clear();
    const Parser::Options options{recipe_.needs_all_bodies ? Parser::Bodies::all : Parser::Bodies::needed,
                                  environment_.precompiles ? usually : Precompiling::never, std::move(moved),
                                  stops_for_sdk};
    parser_ = std::make_unique<Parser>(source, environment_.dependencies, environment_.cache, options);
    return parser_->standard_includes().has_matched();
  };
  const RememberedIncludes remembered(environment_.cache, source.command, input_.file);
  const bool has_guess_failed = !run(remembered.guess());
  if (has_guess_failed) run({});
  if (environment_.precompiles && fatal_error() == nullptr && !parser_->has_preamble())
    remembered.learn(parser_->standard_includes().movable(ast()), has_guess_failed);
}

void ParsedFile::generate_code() {
  generator_ = &parser_->create_generator(context_);
  parser_->generate_code([this](const clang::Decl& declaration) { return should_emit(declaration); });
  if (fatal_error() != nullptr) return;
  mark_undefined_functions();
  forget_overwritten_tables();
  if (sdk_ && !sdk_->toolkit.empty())
    link_device_library(*generator_->GetModule(), sdk_->toolkit, *environment_.dependencies.watch_file_system());
}

/// The initial values of a table say nothing if the host copies others over them. Nor do those of a static variable
/// that a kernel writes, which the optimiser would trust in a module that lacks that kernel.
void ParsedFile::forget_overwritten_tables() const {
  for (llvm::GlobalVariable& table : generator_->GetModule()->globals()) {
    const auto* variable =
        llvm::dyn_cast_if_present<clang::VarDecl>(generator_->GetDeclForMangledName(table.getName()));
    if (variable != nullptr && table.hasLocalLinkage() && !table.isConstant() &&
        !variable->getType().isConstQualified() && !variable->hasAttr<clang::CUDASharedAttr>() &&
        may_be_written(*variable))
      table.setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (variable == nullptr || !program_.filled_by_host.contains(variable->getCanonicalDecl())) continue;
    table.setInitializer(nullptr);
    table.setLinkage(llvm::GlobalValue::ExternalLinkage);
    table.setComdat(nullptr);
  }
}

/// What a library only declares is its mathematics or its runtime. What the user only declares may do anything.
void ParsedFile::mark_undefined_functions() const {
  for (llvm::Function& function : *generator_->GetModule()) {
    const clang::Decl* declaration =
        function.isDeclaration() ? generator_->GetDeclForMangledName(function.getName()) : nullptr;
    const clang::FunctionDecl* declared = declaration != nullptr ? declaration->getAsFunction() : nullptr;
    if (declared == nullptr || declared->getBuiltinID() != 0 || function.getName().starts_with("__") ||
        is_kernel(*declared))
      continue;
    if (!declared->isExternC() ||
        !ast().getSourceManager().isInSystemHeader(declared->getCanonicalDecl()->getLocation()))
      function.addFnAttr(kDefinedElsewhere);
  }
}

std::optional<std::string> ParsedFile::find_header(const std::string& name) {
  // Clang's own headers look for a next one of their name.
  if (environment_.dependencies.exists(resource_folder() + "/include/" + name)) return std::nullopt;
  const std::optional<FoundHeader> found =
      environment_.project != nullptr
          ? environment_.dependencies.find_header(*environment_.project, name, input_.file.path)
          : std::nullopt;
  if (found) found_headers_.emplace(name, *found);
  return found ? std::optional(found->path) : std::nullopt;
}

std::set<std::string> ParsedFile::implied_include_folders() const {
  std::set<std::string> folders;
  for (const auto& [name, header] : found_headers_)
    folders.insert(shortest_path(llvm::StringRef(header.path).drop_back(name.size() + 1).str()));
  return folders;
}

std::string ParsedFile::appended_text() const {
  if (patches().instances.empty() && patches().wrappers.empty()) return "";
  std::string text(kPatchStart);
  // Taking an instance's address instantiates it. Nothing calls these, so a name that the file lacks does no harm.
  for (const auto& [index, name] : llvm::enumerate(patches().instances))
    text += fmt::format("inline __host__ __device__ void {}{}() {{ auto* instance = &{}; }}\n", kInstancePrefix.data(),
                        index, name);
  return text + wrapper_text();
}

std::string ParsedFile::wrapper_text() const {
  std::string text;
  for (const auto& [index, wrapper] : llvm::enumerate(llvm::make_second_range(patches().wrappers)))
    text += fmt::format("__global__ void {}{}{}\n", kWrapperPrefix.data(), index, wrapper);
  return text;
}

bool ParsedFile::should_emit(const clang::Decl& declaration) const {
  if (declaration.isInvalidDecl() || declaration.isTemplated()) return false;
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (declaration.hasAttr<clang::CUDAGlobalAttr>())
    return is_wanted(*function) && taint_->tainting_error(declaration) == nullptr && needs_code(*function);
  if (parser_->errors().errors().empty()) return true;
  // The rest is emitted only where a kernel that is whole needs it.
  const bool is_on_device = declaration.hasAttr<clang::CUDADeviceAttr>() ||
                            declaration.hasAttr<clang::CUDAConstantAttr>() ||
                            declaration.hasAttr<clang::CUDASharedAttr>();
  const bool is_on_demand =
      function != nullptr &&
      (function->isInlined() || function->getTemplateSpecializationKind() == clang::TSK_ImplicitInstantiation) &&
      function->getTemplateSpecializationKind() != clang::TSK_ExplicitInstantiationDefinition;
  if (is_on_demand && !function->hasAttr<clang::UsedAttr>()) return is_on_device;
  return (is_on_device || function == nullptr) && taint_->tainting_error(declaration) == nullptr;
}

ParseLosses ParsedFile::losses() const {
  if (fatal_error() != nullptr) return {.broken_kernels = std::numeric_limits<std::size_t>::max()};
  ParseLosses losses{taint_->lost_kernels().size(), taint_->lost_launches().size()};
  for (const clang::FunctionDecl* kernel : program_.kernels) {
    if (is_wanted(*kernel) && taint_->tainting_error(*kernel) != nullptr) ++losses.broken_kernels;
  }
  const bool has_errors = llvm::any_of(parser_->errors().errors(),
                                       [](const CompileError& e) { return e.failure.location.file != kPatchFile; });
  for (const clang::FunctionDecl* pattern : program_.kernel_templates) {
    if (has_errors && program_.kernels.empty() && is_wanted(*pattern) && !is_instantiated(*pattern))
      ++losses.idle_templates;
  }
  for (const std::string& name : patches().instances) {
    if (has_errors && instance(name) == nullptr) ++losses.broken_kernels;
  }
  losses.has_unexplained_error = unexplained_error() != nullptr;
  return losses;
}

const CompileError* ParsedFile::unexplained_error() const {
  if (!program_.kernels.empty() || !program_.kernel_templates.empty() || program_.has_main ||
      is_header(input_.file.path) || !taint_->lost_kernels().empty() || !taint_->lost_launches().empty() ||
      !parser_->record().missing_headers.empty())
    return nullptr;
  const std::vector<CompileError>& errors = parser_->errors().errors();
  const auto first = llvm::find_if(errors, [](const CompileError& error) {
    return error.failure.location.file != kPatchFile && error.functions.empty();
  });
  return first != errors.end() ? &*first : nullptr;
}

const clang::FunctionDecl* ParsedFile::instance(const std::string& name) const {
  const auto index = std::distance(patches().instances.begin(), patches().instances.find(name));
  const auto* request = ast()
                            .getTranslationUnitDecl()
                            ->lookup(&ast().Idents.get(kInstancePrefix.str() + std::to_string(index)))
                            .find_first<clang::FunctionDecl>();
  return request != nullptr ? function_named_in(request->getBody(), [](const clang::FunctionDecl&) { return true; })
                            : nullptr;
}

const clang::FunctionDecl& ParsedFile::subject_of(const clang::FunctionDecl* kernel) const {
  if (kernel->getIdentifier() == nullptr || !kernel->getName().starts_with(kWrapperPrefix)) return *kernel;
  const clang::FunctionDecl* subject = function_named_in(
      kernel->getBody(), [&](const clang::FunctionDecl& f) { return patches().wrappers.contains(display_name(f)); });
  return subject != nullptr ? *subject : *kernel;
}

const std::vector<SourceToken>& ParsedFile::tokens_in(clang::FileID file) const {
  const auto [entry, is_new] = tokens_.try_emplace(file);
  if (is_new) entry->second = tokens_of(ast().getSourceManager().getBufferData(file));
  return entry->second;
}

const UserText& ParsedFile::text() const {
  if (!text_)
    text_.emplace(ast().getSourceManager(), ast().getLangOpts(), parser_->record(), include_folders(input_.flags),
                  kPatchStart);
  return *text_;
}

const NameIndex& ParsedFile::names() const {
  if (!names_) names_.emplace(ast(), text());
  return *names_;
}

std::string ParsedFile::symbol_of(const clang::FunctionDecl& kernel) const {
  return generator_->GetMangledName(clang::GlobalDecl(&kernel, clang::KernelReferenceKind::Kernel)).str();
}

ArrayId ParsedFile::id_of(const clang::ValueDecl& variable) const {
  const auto* array = llvm::dyn_cast<clang::VarDecl>(&variable);
  if (array == nullptr || !array->hasAttr<clang::CUDASharedAttr>()) return {};
  return {generator_->GetMangledName(array).split('.').first.str()};
}

bool ParsedFile::answers_to(const clang::FunctionDecl& function, const std::string& name) const {
  const clang::FunctionDecl& subject = subject_of(&function);
  return &subject == instance(name) || matches_name(subject, name);
}

bool ParsedFile::is_wanted(const clang::FunctionDecl& function) const {
  return input_.only_kernels.empty() ||
         llvm::any_of(input_.only_kernels, [&](const std::string& name) { return answers_to(function, name); });
}

bool ParsedFile::needs_code(const clang::FunctionDecl& kernel) const {
  return !input_.only_symbols || input_.only_symbols->contains(symbol_of(kernel)) ||
         (!input_.templates_too.empty() && input_.templates_too.contains(template_name_in(display_name(kernel))));
}

bool ParsedFile::is_instantiated(const clang::FunctionDecl& pattern) const {
  return llvm::any_of(program_.kernels, [&](const clang::FunctionDecl* kernel) {
    const clang::FunctionDecl* origin = kernel->getTemplateInstantiationPattern();
    return origin != nullptr && origin->getLocation() == pattern.getLocation();
  });
}

bool matches_name(const clang::FunctionDecl& function, const std::string& name) {
  return names_kernel(name, name.ends_with('>') ? display_name(function) : function.getQualifiedNameAsString());
}

std::string wrapper_for(const clang::FunctionDecl& function) {
  const clang::ASTContext& ast = function.getASTContext();
  clang::PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    // A reference is to memory that the caller has, which is taken as global.
    const clang::QualType type = parameter->getType().getCanonicalType();
    const bool is_reference = type->isLValueReferenceType() && !type.getNonReferenceType().isConstQualified();
    const std::string name =
        parameter->getName().empty() ? fmt::format("unnamed{}", arguments.size()) : parameter->getNameAsString();
    llvm::raw_string_ostream declaration(parameters.emplace_back());
    (is_reference ? ast.getPointerType(type.getNonReferenceType()) : type.getNonReferenceType())
        .print(declaration, policy, name);
    arguments.push_back((is_reference ? "*" : "") + name);
  }
  const std::string call = fmt::format("{}({})", display_name(function), fmt::join(arguments, ", "));
  // A result that nothing uses would take its reads with it.
  if (!function.getReturnType()->isVoidType()) parameters.emplace_back("void* __lds_result");
  return fmt::format(
      "({}) {{ {} }}", fmt::join(parameters, ", "),
      function.getReturnType()->isVoidType()
          ? call + ";"
          : fmt::format("auto __lds_value = {}; ((decltype(__lds_value)*)__lds_result)[threadIdx.x] = __lds_value;",
                        call));
}

}  // namespace lds
