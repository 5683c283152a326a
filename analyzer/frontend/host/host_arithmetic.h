#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/OperationKinds.h>
#include <clang/AST/Type.h>

#include "analyzer/frontend/host/host_value.h"

namespace lds {

/// Converts a number of type `from` to `to`.
HostValue convert(const clang::ASTContext& context, const HostValue& value, clang::QualType from, clang::QualType to);

/// Applies a C++ operator to operands whose left one has type `type`. What is undefined is unknown.
HostValue apply(const clang::ASTContext& context, clang::BinaryOperatorKind op, const HostValue& left,
                const HostValue& right, clang::QualType type);

/// The result of the C library's `name`, for the few functions that grids are computed with.
HostValue apply_math(llvm::StringRef name, const HostValue& argument);

}  // namespace lds
