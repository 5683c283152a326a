#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>

#include <optional>
#include <vector>

#include "analyzer/core/array_source.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/clang/user_text.h"

// Where an array's declaration and subscripts stand in its file. What a macro's body spells has no such place.
namespace lds {

Precedence precedence_of(const clang::Expr& expression, const UserText& text);

/// Both ends included. Empty unless they are in one file.
std::vector<RawToken> tokens_between(const clang::VarDecl& array, clang::SourceLocation first,
                                     clang::SourceLocation last);

/// None if it is not in the array's own file.
std::optional<PhysicalLocation> physical_location_beside(const clang::VarDecl& array, clang::SourceLocation location);

PhysicalLocation physical_location_of(const clang::SourceManager& sources, clang::SourceLocation location);

std::optional<Extent> extent_of(const clang::VarDecl& array, const UserText& text);

/// The last extent, if it is a sum such as `TILE + PAD`, or else null.
const clang::BinaryOperator* sum_in_extent(const clang::VarDecl& array);

/// The declaration, if it stands directly in a block.
std::optional<SourceSpan> statement_of(const clang::VarDecl& array);

/// `steps` are the subscripts that follow the name, the first one first.
std::optional<Subscript> subscript_of(const clang::VarDecl& array, const clang::Expr& name,
                                      llvm::ArrayRef<const clang::ArraySubscriptExpr*> steps, const UserText& text);

/// The first token of the declaration before which a helper for some functions must stand. None unless they are all in
/// one file of the user's.
std::optional<SourceSpan> start_of_first(llvm::ArrayRef<const clang::FunctionDecl*> functions, const UserText& text);

/// The whole block that declares it, or else the whole file.
TextTokens scope_in_file(const clang::VarDecl& array, const UserText& text);

}  // namespace lds
