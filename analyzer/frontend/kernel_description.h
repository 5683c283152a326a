#pragma once

#include <clang/AST/ASTContext.h>

#include <string>
#include <vector>

#include "analyzer/frontend/host_interpreter.h"
#include "analyzer/kernel.h"

namespace lds {

/// A function's name with its namespaces and template arguments.
std::string display_name(const clang::FunctionDecl& function);

/// Describes a kernel, with those of `launches` that are its own. The symbol is left to the caller.
Kernel describe_kernel(const clang::FunctionDecl& function, const std::vector<HostLaunch>& launches);

}  // namespace lds
