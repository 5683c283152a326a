#pragma once

#include <map>
#include <set>

#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

/// A hash of all that a kernel computes, other than the addresses at which it accesses shared memory. An edit that
/// changes only those leaves it as it is. The addresses into the `kept` arrays do count.
///
/// It is a sum over the instructions that feed a store, a call or a branch, of their opcodes and constants. So it sees
/// a changed constant, which is what a knob could do, but not two operands that have changed places, nor a change
/// within a constant struct. It is a second guard: a knob is only a constant that the source uses for nothing but
/// addresses. `arguments` has a hash of the values that the launch gives each argument, which count as constants.
std::uint64_t fingerprint_of(const LoweredKernel& kernel, const std::set<ArrayId>& kept,
                             const std::map<unsigned, std::uint64_t>& arguments);

}  // namespace lds
