#pragma once

// The part of a job that finds out, for the search for fixes, what the launches do to their arrays.

#include <span>

#include "analyzer/cost/array_sampler.h"
#include "analyzer/driver/compilation.h"

namespace lds {

/// One launch of one of a compilation's kernels.
struct Launched {
  Compilation* compilation = nullptr;
  std::size_t kernel = 0;
  PlannedLaunch plan;
  std::size_t result = 0;  ///< Its place among the job's results.

  KernelView view() const { return compilation->optimised(kernel); }
};

/// Adds to `result` the profiles of some arrays, and all else that an edit of those is checked by. `is_likely` tells
/// which other kernels of the compilation will be profiled too.
void profile_launch(const Launched& launch, const std::set<ArrayId>& arrays, const LintOptions& options,
                    ProfilePurpose purpose, llvm::function_ref<bool(std::size_t)> is_likely, LaunchResult& result);

/// Records the order of the accesses for each scope, as far as they can be.
std::vector<AccessOrder> record_orders(const Launched& launch, std::span<const AccessOrder::Scope> scopes,
                                       const LintOptions& options);

/// An array that has a warning in one instance or on one architecture is edited for all, so all are to be profiled.
std::set<ArrayDeclaration> arrays_with_warnings(std::span<const LaunchResult> results);

/// Whether the kernel of a launch uses one of the arrays.
bool reaches_any(const LaunchResult& result, const std::set<ArrayDeclaration>& arrays);

/// Each launch must reach one of the wanted arrays.
void profile_wanted_arrays(std::span<const Launched> launched, const std::set<ArrayDeclaration>& wanted,
                           const LintOptions& options, std::vector<LaunchResult>& results);

/// Adds what only all the launches of a file together can tell of their profiled arrays.
void complete_profiles(std::span<const Launched> launched, const std::deque<Compilation>& compilations,
                       const LintOptions& options, std::vector<LaunchResult>& results);

}  // namespace lds
