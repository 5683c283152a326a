#pragma once

#include <clang/AST/Decl.h>
#include <llvm/ADT/StringMap.h>

#include <set>
#include <string>

#include "analyzer/core/array_source.h"
#include "analyzer/frontend/parse/parsed_file.h"

// An edit must also suit the code that `#if` or `if constexpr` hides from this compile, so these go by the text.
namespace lds {

struct Namings {
  std::set<PhysicalLocation> positions;  ///< Of the array's name, and of the macros that lead to it.
  std::string ambiguous_macro;           ///< One of those that has several definitions.
};

/// The tokens in an array's scope that could name it, compiled or not.
Namings tokens_naming(const clang::VarDecl& array, const UserText& text);

/// Whether a local variable or a parameter is named in a part of its function that is not compiled.
bool has_uncompiled_use(const clang::VarDecl& variable);

/// What code of another build may do with a name that an array's subscripts depend on.
enum class AllowedUse : std::uint8_t {
  any,   ///< It is a constant or a type, which only another declaration could change.
  read,  ///< It is an integer variable, or a struct of integers.
  none,  ///< It is a reference, a pointer or an object, through which anything might be changed.
};

/// A definition that another build has for a macro that is used here, and that may change one of the names or hide what
/// it does. Null if there is none. This build's own definition may well be empty, and so leave no trace in the AST.
const Macro* twin_that_matters(const TextToken& use, const llvm::StringMap<AllowedUse>& names, bool is_in_device_code,
                               const ParsedFile& parsed);

/// Whether code that this build skips may declare or change one of the names.
bool may_change_any(TextTokens code, const llvm::StringMap<AllowedUse>& names, const ParsedFile& parsed);

/// Whether a branch in a function only adds whole statements, which leave the others to run as they do now or
/// not at all. It must hide nothing behind an #include or a pasted name.
bool only_adds_statements(const Branch& branch, const UserText& text);

/// The name of the function or macro whose arguments a token is among. Null if the brackets around it are no call's.
const TextToken* callee_around(const TextToken& token);

}  // namespace lds
