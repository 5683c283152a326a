#pragma once

#include <clang/AST/Decl.h>

#include <set>
#include <string>
#include <vector>

#include "analyzer/core/array_source.h"

// An edit must also suit the code that `#if` or `if constexpr` hides from this compile, so these go by the text.
namespace lds {

struct Macro {
  llvm::StringRef name;
  llvm::StringRef body;  ///< With its parameters.
};

/// Every #define in the user's files.
std::vector<Macro> users_macros(const clang::SourceManager& sources);

struct Namings {
  std::set<PhysicalLocation> positions;  ///< Of the array's name, and of the macros that lead to it.
  std::string ambiguous_macro;           ///< One of those that has several definitions.
};

/// The tokens in an array's scope that could name it, compiled or not.
Namings tokens_naming(const clang::VarDecl& array, const std::vector<Macro>& macros);

/// Whether a local variable or a parameter is named in a part of its function that is not compiled.
bool has_uncompiled_use(const clang::VarDecl& variable);

}  // namespace lds
