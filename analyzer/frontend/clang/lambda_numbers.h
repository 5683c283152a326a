#pragma once

#include <clang/AST/ASTContext.h>

namespace lds {

/// The symbol of a lambda outside any function has a number, which tells it from the others with its parameters. Clang
/// counts from 1 again wherever a namespace is opened again, and after a precompiled header. In
///
///     namespace index { constexpr auto row = [](int t) { return t; }; }
///     namespace index { constexpr auto column = [](int t) { return t * 32; }; }
///
/// both would have one symbol, and so one body. This numbers them through. It must come before any symbol is made.
void renumber_lambdas(clang::ASTContext& ast);

}  // namespace lds
