#include "analyzer/frontend/clang/compiler_macros.h"

#include <clang/Lex/Preprocessor.h>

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
    {"__NVCC__", "1"},
    {"__NVCC_DIAG_PRAGMA_SUPPORT__", "1"},
    {"__GNUC__", "12"},
    {"__GNUG__", "12"},
    {"__clang__", ""},
    {"__clang_major__", ""},
    {"__clang_minor__", ""},
    {"__clang_patchlevel__", ""},
    {"__llvm__", ""},
    {"__CUDA__", ""},
    {"__NVPTX__", ""},
    {"__PTX__", ""},
});

/// The first so many are those of the version.
constexpr std::size_t kMacrosOfVersion = 3;

class Swapper : public clang::PPCallbacks {
 public:
  Swapper(clang::Preprocessor& preprocessor, llvm::ArrayRef<MacroOfNvcc> macros)
      : preprocessor_(preprocessor), macros_(macros) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason /*reason*/, clang::SrcMgr::CharacteristicKind kind,
                        clang::FileID /*previous*/, clang::SourceLocation /*location*/) override {
    const bool is_users = kind == clang::SrcMgr::C_User && file != preprocessor_.getPredefinesFileID();
    has_read_predefines_ |= file == preprocessor_.getPredefinesFileID();
    if (!has_read_predefines_ || is_users == is_posing_) return;
    is_posing_ = is_users;
    const clang::SourceLocation where =
        preprocessor_.getSourceManager().getLocForStartOfFile(preprocessor_.getPredefinesFileID());
    if (set_aside_.empty()) {
      for (const MacroOfNvcc& macro : macros_) set_aside_.push_back(definition_of(macro));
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

 private:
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
  std::vector<clang::MacroInfo*> set_aside_;  ///< For each macro, the definition that is not in force.
};

}  // namespace

void pose_as_nvcc(clang::Preprocessor& preprocessor, bool hides_clang) {
  const llvm::ArrayRef<MacroOfNvcc> all = kMacrosOfNvcc;
  preprocessor.addPPCallbacks(
      std::make_unique<Swapper>(preprocessor, hides_clang ? all : all.take_front(kMacrosOfVersion)));
}

bool tells_compilers_apart(llvm::StringRef macro) {
  return llvm::any_of(llvm::drop_begin(kMacrosOfNvcc, kMacrosOfVersion),
                      [&](const MacroOfNvcc& own) { return own.name == macro; });
}

}  // namespace lds
