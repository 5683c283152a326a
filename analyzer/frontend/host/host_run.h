#pragma once

#include <clang/AST/Expr.h>
#include <llvm/ADT/DenseSet.h>

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analyzer/core/kernel.h"
#include "analyzer/frontend/host/host_program.h"

namespace lds {

/// What is known of an argument. Each map is keyed by the offset in bytes.
struct HostArgument {
  KnownIntegers integers;
  std::map<std::int64_t, double> reals;
  KnownIntegers displacements;  ///< Of pointers that lie some bytes past one that is not known.
};

/// A launch, with what the host code had computed when it got there.
struct HostLaunch {
  const clang::FunctionDecl* kernel = nullptr;
  clang::SourceLocation location;
  KnownIntegers grid;
  KnownIntegers block;
  std::vector<HostArgument> arguments;
  std::optional<Dim3> cluster;
  std::optional<std::int64_t> shared_bytes;
};

/// The axes of a dim3.
inline PartialDim3 axes_of(const KnownIntegers& dim3) {
  const auto at = [&](std::int64_t offset) {
    return dim3.contains(offset) ? std::optional(dim3.at(offset)) : std::nullopt;
  };
  return {at(0), at(4), at(8)};
}

struct HostRun {
  std::vector<HostLaunch> launches;
  std::vector<ExternalCall> external_calls;
  std::set<std::string> entry_points;  ///< Functions that lead to launches, and that other files can call.
  /// The calls and launches that the host comes to, and whose blocks owe nothing to the conditions on the way. Any
  /// other is dead code in this build, or might get further blocks in a build with other conditions.
  llvm::DenseSet<const clang::Expr*> plainly_reached;
  llvm::DenseSet<const clang::Stmt*> stopping_calls;  ///< Those that were seen to exit or to throw.
};

/// Follows the host code to its launches. `incoming` are the calls that other files make.
HostRun find_launches(const clang::ASTContext& context, const HostProgram& program,
                      std::span<const ExternalCall> incoming);

}  // namespace lds
