#pragma once

#include <clang/AST/Decl.h>

namespace lds {

/// Whether it is a `__global__` function, or a template of one.
bool is_kernel(const clang::Decl& declaration);

/// Whether it is a function that only the host runs, or a lambda in one. False for null.
bool is_on_host(const clang::FunctionDecl* function);

/// The function that it is written in, or null.
const clang::FunctionDecl* function_of(const clang::Decl& declaration);

}  // namespace lds
