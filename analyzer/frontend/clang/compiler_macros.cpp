#include "analyzer/frontend/clang/compiler_macros.h"

#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

#include "analyzer/frontend/clang/pragma_macros.h"
#include "model/hardware/catalog.h"

namespace lds {
namespace {

struct MacroOfNvcc {
  llvm::StringLiteral name;
  llvm::StringLiteral value;  ///< Empty if nvcc does not define it.
};

/// As nvcc 13.0 has them, with GCC 12 for the host.
constexpr auto kMacrosOfNvcc = std::to_array<MacroOfNvcc>({
    {"__CUDACC_VER_MAJOR__", "13"},
    {"__CUDACC_VER_MINOR__", "0"},
    {"__CUDACC_VER_BUILD__", "88"},
    {"__CUDA_API_VER_MAJOR__", "13"},
    {"__CUDA_API_VER_MINOR__", "0"},
    {"CUDA_DOUBLE_MATH_FUNCTIONS", "1"},
    {"__NVCC__", "1"},
    {"__CUDACC_DEVICE_ATOMIC_BUILTINS__", "1"},
    {"__NVCC_DIAG_PRAGMA_SUPPORT__", "1"},
    {"__GNUC__", "12"},
    {"__GNUG__", "12"},
    {"__clang__", ""},
    {"__clang_major__", ""},
    {"__clang_minor__", ""},
    {"__clang_patchlevel__", ""},
    {"__clang_version__", ""},
    {"__llvm__", ""},
    {"__CUDA__", ""},
    {"__NVPTX__", ""},
    {"__PTX__", ""},
});

/// The first so many are those of the version.
constexpr std::size_t kMacrosOfVersion = 6;

class Swapper : public clang::PPCallbacks {
 public:
  Swapper(clang::Preprocessor& preprocessor, llvm::ArrayRef<MacroOfNvcc> macros)
      : preprocessor_(preprocessor), macros_(macros) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason /*reason*/, clang::SrcMgr::CharacteristicKind kind,
                        clang::FileID /*previous*/, clang::SourceLocation /*location*/) override {
    const bool is_users = kind == clang::SrcMgr::C_User && file != preprocessor_.getPredefinesFileID();
    has_read_predefines_ |= file == preprocessor_.getPredefinesFileID();
    if (has_read_predefines_ && is_users != is_posing_) swap();
  }

  bool take_back() {
    if (is_posing_) swap();
    return set_aside_ == of_nvcc_;
  }

 private:
  void swap() {
    is_posing_ = !is_posing_;
    const clang::SourceLocation where =
        preprocessor_.getSourceManager().getLocForStartOfFile(preprocessor_.getPredefinesFileID());
    if (set_aside_.empty()) {
      for (const MacroOfNvcc& macro : macros_) of_nvcc_.push_back(definition_of(macro));
      set_aside_ = of_nvcc_;
    }
    for (const auto& [macro, other] : llvm::zip_equal(macros_, set_aside_)) {
      clang::IdentifierInfo* name = preprocessor_.getIdentifierInfo(macro.name);
      clang::MacroInfo* now = preprocessor_.getMacroInfo(name);
      if (other != nullptr) {
        preprocessor_.appendDefMacroDirective(name, other);
      } else if (now != nullptr) {
        preprocessor_.appendMacroDirective(
            name, new (preprocessor_.getPreprocessorAllocator()) clang::UndefMacroDirective(where));
      }
      other = now;
    }
  }

  clang::MacroInfo* definition_of(const MacroOfNvcc& macro) const {
    if (macro.value.empty()) return nullptr;
    clang::Token number;
    number.startToken();
    number.setKind(clang::tok::numeric_constant);
    preprocessor_.CreateString(macro.value, number);
    clang::MacroInfo* definition = preprocessor_.AllocateMacroInfo(number.getLocation());
    definition->setTokens(number, preprocessor_.getPreprocessorAllocator());
    definition->setDefinitionEndLoc(number.getLocation());
    return definition;
  }

  clang::Preprocessor& preprocessor_;
  llvm::ArrayRef<MacroOfNvcc> macros_;
  bool has_read_predefines_ = false;
  bool is_posing_ = false;
  std::vector<clang::MacroInfo*> of_nvcc_;
  std::vector<clang::MacroInfo*> set_aside_;  ///< For each macro, the definition that is not in force.
};

/// Clang has `__CUDA_ARCH__`, `__CUDA_ARCH_LIST__` and `__CUDA_ARCH_FEAT_SM90_ALL` as nvcc has them. The macros that
/// take an argument are those of the toolkit's headers, which nvcc includes in every file.
std::vector<std::string> nvidia_macro_flags(llvm::StringRef processor) {
  const bool is_specific = processor.consume_back("a");
  const bool is_of_family = is_specific || processor.consume_back("f");
  processor.consume_front("sm_");
  const std::string number = processor.str();
  // A family is the chips of one major version, from the one that is named on. sm_101 stands apart from its own.
  const std::string in_family =
      number == "101" ? "((N)==101)" : fmt::format("((N)!=101&&(N)<={0}&&{0}<(N)+10)", number);
  std::vector<std::string> flags = {
      "-D__CUDA_ARCH_HAS_FEATURE__(feature)=__CUDA_ARCH_FEAT_##feature",
      "-D__CUDA_HAS_ARCH_SPECIFIC(N)=" + (is_specific ? fmt::format("((N)=={})", number) : "0"),
      "-D__CUDA_HAS_ARCH_FAMILY_SPECIFIC(N)=" + (is_of_family ? in_family : "0")};
  if (is_specific) flags.push_back(fmt::format("-D__CUDA_ARCH_SPECIFIC__={}0", number));
  if (is_of_family) flags.push_back(fmt::format("-D__CUDA_ARCH_FAMILY_SPECIFIC__={}0", number));
  return flags;
}

}  // namespace

std::vector<std::string> target_macro_flags(const Architecture& target) {
  if (target.vendor == Vendor::nvidia) return nvidia_macro_flags(target.compile_as);
  const std::string relative = llvm_processor(target);
  if (relative == target.compile_as) return {};
  return {fmt::format("-U__{}__", relative), fmt::format("-D__{}__", target.compile_as)};
}

NvccMacros pose_as_nvcc(clang::Preprocessor& preprocessor, CompilerMacros macros) {
  allow_pragma_macros(preprocessor);
  const llvm::ArrayRef<MacroOfNvcc> all = kMacrosOfNvcc;
  auto swapper =
      std::make_unique<Swapper>(preprocessor, macros == CompilerMacros::nvcc ? all : all.take_front(kMacrosOfVersion));
  NvccMacros pose{[own = swapper.get()] { return own->take_back(); }};
  preprocessor.addPPCallbacks(std::move(swapper));
  return pose;
}

bool tells_compilers_apart(llvm::StringRef macro) {
  return llvm::any_of(llvm::drop_begin(kMacrosOfNvcc, kMacrosOfVersion),
                      [&](const MacroOfNvcc& own) { return own.name == macro; });
}

}  // namespace lds
