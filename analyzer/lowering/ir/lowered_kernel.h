#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/hardware/instruction.h"
#include "model/prediction/prediction.h"

namespace llvm {
class DILocation;
class Function;
class GlobalVariable;
}  // namespace llvm

namespace lds {

/// LLVM's numbers, which NVPTX and AMDGPU share.
inline constexpr unsigned kGenericAddressSpace = 0;
inline constexpr unsigned kGlobalAddressSpace = 1;
inline constexpr unsigned kSharedAddressSpace = 3;
inline constexpr unsigned kConstantAddressSpace = 4;
inline constexpr unsigned kPrivateAddressSpace = 5;

enum class Space : std::uint8_t {
  shared,
  global,
  either,  ///< Only the address will tell.
};

/// How far an instruction's cost follows from its addresses.
enum class Coverage : std::uint8_t {
  modelled,
  retried,     ///< It repeats for as long as the data make it, as a compare-and-swap loop does.
  no_rule,     ///< It uses shared memory in a way that nobody has measured. The totals leave it out.
  permute,     ///< It moves data between lanes. Counters may include it, but there is no array to lay out.
  unfollowed,  ///< Code that may make any accesses at all.
};

/// A memory instruction that the target issues.
struct MemoryInstruction {
  Space space = Space::shared;
  InstructionShape shape;
  std::string name;  ///< As a disassembler shows it, or in words if it is not modelled.
  Coverage coverage = Coverage::modelled;
  std::vector<const llvm::DILocation*> sources;  ///< The accesses merged into it. The first bears the cost.
  std::string array;
  std::int64_t array_bytes = 0;  ///< 0 if the launch sets the size, or the array is not known.
};

/// What a kernel's code suggests of its block shape.
struct BlockHints {
  std::array<bool, 3> uses_axis{};
  std::array<std::optional<std::int64_t>, 3> limit;  ///< More threads would index past an array or into the next block.
};

/// A variable in shared memory.
struct SharedObject {
  std::string name;  ///< Empty if the back end has dropped it.
  std::int64_t start = 0;
  std::int64_t bytes = 0;  ///< 0 if the launch sets the size.
};

/// A kernel in a form that no longer depends on the vendor: see primitives.h. Its loops are natural and in LCSSA form.
struct LoweredKernel {
  llvm::Function* function = nullptr;
  std::vector<MemoryInstruction> instructions;
  std::map<const llvm::GlobalVariable*, std::int64_t> shared_offsets;
  std::vector<SharedObject> shared_objects;
  std::uint64_t static_shared_bytes = 0;
  std::set<std::string> arrays_as_written;  ///< The names of those that the unoptimised code mentions.
  BlockHints block_hints;
  InstructionSource instruction_source = InstructionSource::as_written;
};

}  // namespace lds
