#pragma once

#include <clang/AST/Decl.h>

#include <set>
#include <string>
#include <vector>

#include "analyzer/core/array_source.h"
#include "analyzer/project/source_tokens.h"

// An edit must also suit the code that `#if` or `if constexpr` hides from this compile, so these go by the text.
namespace lds {

/// Every #define in the user's files.
std::vector<MacroDefinition> users_macros(const clang::SourceManager& sources);

struct Namings {
  std::set<PhysicalLocation> positions;  ///< Of the array's name, and of the macros that lead to it.
  std::string ambiguous_macro;           ///< One of those that has several definitions.
};

/// The tokens in an array's scope that could name it, compiled or not.
Namings tokens_naming(const clang::VarDecl& array, const std::vector<MacroDefinition>& macros);

/// Whether a local variable or a parameter is named in a part of its function that is not compiled.
bool has_uncompiled_use(const clang::VarDecl& variable);

}  // namespace lds
