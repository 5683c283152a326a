#include "analyzer/frontend/translation_unit.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>
#include <fmt/format.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "analyzer/frontend/cuda_toolkit.h"
#include "analyzer/frontend/host_interpreter.h"
#include "analyzer/frontend/kernel_description.h"
#include "analyzer/frontend/parser.h"
#include "analyzer/frontend/source_text.h"
#include "analyzer/frontend/stand_in_headers.h"

namespace lds {
namespace {

constexpr std::size_t kMostErrorsShown = 10;
constexpr std::array<llvm::StringLiteral, 2> kDeviceSideMacros = {"__CUDA_ARCH__", "__HIP_DEVICE_COMPILE__"};
constexpr llvm::StringLiteral kRequestFile = "--kernel";
constexpr llvm::StringLiteral kRequestFunction = "__lds_requested_kernel";

/// Taking an instance's address instantiates it. In a host function, a name that the file lacks does no harm.
std::string with_request(const std::string& text, const std::optional<std::string>& kernel) {
  if (!kernel || !kernel->ends_with('>')) return text;
  return fmt::format("{}\n\n#line 1 \"{}\"\nvoid {}() {{ auto* instance = &{}; }}\n", text, kRequestFile.data(),
                     kRequestFunction.data(), *kernel);
}

const clang::FunctionDecl* function_named_in(const clang::Stmt* statement) {
  if (statement == nullptr) return nullptr;
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement))
    return reference->getDecl()->getAsFunction();
  for (const clang::Stmt* child : statement->children()) {
    if (const clang::FunctionDecl* function = function_named_in(child)) return function;
  }
  return nullptr;
}

const clang::FunctionDecl* requested_instance(clang::ASTContext& ast) {
  const auto* request =
      ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(kRequestFunction)).find_first<clang::FunctionDecl>();
  const clang::FunctionDecl* instance = request != nullptr ? function_named_in(request->getBody()) : nullptr;
  return instance != nullptr ? instance->getDefinition() : nullptr;
}

/// Spaces and leading namespaces may be left out, and so may all template arguments.
bool is_called(const clang::FunctionDecl& function, std::string wanted) {
  std::string name = wanted.ends_with('>') ? display_name(function) : function.getQualifiedNameAsString();
  std::erase(name, ' ');
  std::erase(wanted, ' ');
  return name == wanted || name.ends_with("::" + wanted);
}

bool tells_host_from_device(const clang::SourceManager& sources) {
  for (unsigned i = 0; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
    if (!entry.isFile() || entry.getFile().getFileCharacteristic() != clang::SrcMgr::C_User ||
        !entry.getFile().getContentCache().OrigEntry)
      continue;
    const llvm::StringRef text = entry.getFile().getContentCache().getBufferDataIfLoaded().value_or("");
    if (llvm::any_of(kDeviceSideMacros, [&](llvm::StringRef macro) { return text.contains(macro); })) return true;
  }
  return false;
}

bool is_instantiated(const clang::FunctionDecl* pattern, const HostProgram& program) {
  return llvm::any_of(program.kernels, [&](const clang::FunctionDecl* kernel) {
    const clang::FunctionDecl* origin = kernel->getTemplateInstantiationPattern();
    return origin != nullptr && origin->getLocation() == pattern->getLocation();
  });
}

}  // namespace

TranslationUnit::TranslationUnit(const SourceFile& file, const Architecture& target, const CompileFlags& flags,
                                 const std::optional<std::string>& only_kernel)
    : context_(std::make_unique<llvm::LLVMContext>()) {
  context_->setDiscardValueNames(true);
  // What the optimiser has to say, such as that a loop was not unrolled, is the compiler's business.
  context_->setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});
  parse(file, target, flags, only_kernel);
  const ErrorCollector& collected = parser_->errors();
  if (!collected.fatal_errors().empty()) {
    llvm::append_range(errors_, llvm::ArrayRef(collected.fatal_errors()).take_front(kMostErrorsShown));
    return;
  }
  module_ = generator_->GetModule();
  list_kernels(only_kernel);
  if (tells_host_from_device(parser_->ast().getSourceManager())) take_launches_from_host_side(file, target, flags);

  const auto broken =
      llvm::find_if(collected.host_errors(), [](const Failure& e) { return e.place.file != kRequestFile; });
  if (broken != collected.host_errors().end() && !kernels_.empty()) {
    omissions_.push_back({broken->place,
                          "a launch may be missed, as this host code does not compile: " + broken->message,
                          broken->excerpt});
  }
}

TranslationUnit::~TranslationUnit() = default;

void TranslationUnit::parse(const SourceFile& file, const Architecture& target, CompileFlags flags,
                            const std::optional<std::string>& only_kernel) {
  const Dialect dialect = dialect_of(file.path, file.text);
  const auto compiles_with = [&](const std::optional<std::string>& toolkit) {
    parser_ = std::make_unique<Parser>(clang_command(file.path, dialect, target, flags, toolkit),
                                       with_request(file.text, only_kernel));
    if (parser_->errors().fatal_errors().empty()) generator_ = &parser_->generate_code(*context_);
    return parser_->errors().fatal_errors().empty();
  };
  // The bare stand-ins are ten times quicker to read, so more is read only for what they lack.
  if (compiles_with(std::nullopt)) return;
  const bool is_native_cuda = target.vendor == Vendor::nvidia && dialect == Dialect::cuda;
  const std::optional<std::string> toolkit = is_native_cuda ? find_cuda_toolkit() : std::nullopt;
  if (!toolkit) flags.preprocessor.insert(flags.preprocessor.begin(), {"-include", "lds/library.h"});
  if (compiles_with(toolkit) && toolkit) link_device_library(*generator_->GetModule(), *toolkit);
}

/// The host may see other constants and other launches than the device does.
void TranslationUnit::take_launches_from_host_side(const SourceFile& file, const Architecture& target,
                                                   CompileFlags flags) {
  if (llvm::all_of(kernels_, [](const Kernel& kernel) { return kernel.launches.empty(); }) &&
      !llvm::StringRef(file.text).contains("<<<"))
    return;
  for (const llvm::StringRef macro : kDeviceSideMacros) flags.preprocessor.push_back("-U" + macro.str());
  const Parser host(clang_command(file.path, dialect_of(file.path, file.text), target, flags, std::nullopt), file.text);
  if (!host.errors().fatal_errors().empty()) return;
  const HostProgram program = HostProgram::survey(host.ast());
  const std::vector<HostLaunch> launches = HostInterpreter::find_launches(host.ast(), program);
  for (const clang::FunctionDecl* function : program.kernels) {
    Kernel twin = describe_kernel(*function, launches);
    for (Kernel& kernel : kernels_) {
      if (kernel.name == twin.name && kernel.place == twin.place && kernel.parameters.size() == twin.parameters.size())
        kernel.launches = twin.launches;
    }
  }
}

void TranslationUnit::list_kernels(const std::optional<std::string>& only_kernel) {
  clang::ASTContext& ast = parser_->ast();
  const HostProgram program = HostProgram::survey(ast);
  const std::vector<HostLaunch> launches = HostInterpreter::find_launches(ast, program);
  const clang::FunctionDecl* requested = requested_instance(ast);
  const auto is_wanted = [&](const clang::FunctionDecl* function) {
    return !only_kernel || function == requested || is_called(*function, *only_kernel);
  };
  const auto omit = [&](const clang::FunctionDecl* function, const std::string& message) {
    omissions_.push_back({place_of(ast.getSourceManager(), function->getLocation()), message,
                          excerpt_of(ast.getSourceManager(), ast.getLangOpts(), function->getLocation())});
  };

  for (const clang::FunctionDecl* function : llvm::make_filter_range(program.kernels, is_wanted)) {
    Kernel kernel = describe_kernel(*function, launches);
    kernel.symbol = generator_->GetMangledName(clang::GlobalDecl(function, clang::KernelReferenceKind::Kernel));
    const llvm::Function* code = module_->getFunction(kernel.symbol);
    if (code != nullptr && !code->isDeclaration()) {
      kernels_.push_back(std::move(kernel));
    } else {
      omit(function, fmt::format("'{}' is not analysed: the compiler emits no code for it", kernel.name));
    }
  }
  for (const clang::FunctionDecl* pattern : llvm::make_filter_range(program.kernel_templates, is_wanted)) {
    if (is_instantiated(pattern, program)) continue;
    omit(pattern,
         fmt::format("'{0}' is not analysed: nothing instantiates it; name an instance with --kernel '{0}<...>'",
                     pattern->getQualifiedNameAsString()));
  }
  for (const clang::FunctionDecl* function : program.unused_device_functions) {
    if (!only_kernel) omit(function, fmt::format("'{}' is not analysed: no kernel calls it", display_name(*function)));
  }
}

SourceAccess TranslationUnit::access_at(const Kernel& kernel, const llvm::DILocation* location, bool writes,
                                        const std::string& array) const {
  const auto function_named = [&](llvm::StringRef symbol) -> const clang::FunctionDecl* {
    const auto* function = llvm::dyn_cast_if_present<clang::FunctionDecl>(generator_->GetDeclForMangledName(symbol));
    return function != nullptr ? function->getDefinition() : nullptr;
  };
  const clang::SourceManager& sources = parser_->ast().getSourceManager();
  bool in_library = false;
  for (; location != nullptr; location = location->getInlinedAt()) {
    const llvm::DISubprogram* scope = location->getScope()->getSubprogram();
    const clang::FunctionDecl* function =
        function_named(scope->getLinkageName().empty() ? scope->getName() : scope->getLinkageName());
    if (function == nullptr || function->isImplicit() || location->getLine() == 0) continue;
    if (sources.isInSystemHeader(function->getLocation())) {
      in_library |= !place_of(sources, function->getLocation()).file.starts_with(kStandInFolder);
      continue;
    }
    SourceAccess access = find_source_access(*function, {location->getLine(), location->getColumn(), writes, array});
    access.in_library = in_library;
    return access;
  }
  return find_source_access(*function_named(kernel.symbol), {.array = array});
}

}  // namespace lds
