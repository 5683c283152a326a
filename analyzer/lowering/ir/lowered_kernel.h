#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <string_view>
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

/// An address in the shared memory of another block lies this far past the same place in the block's own.
inline constexpr std::int64_t kOtherBlock = std::int64_t{1} << 30;

enum class Space : std::uint8_t {
  shared,
  global,
  either,  ///< Only the address will tell.
};

/// How far an instruction's cost follows from its addresses.
enum class Coverage : std::uint8_t {
  modelled,
  retried,        ///< It repeats for as long as the data make it, as a compare-and-swap loop does.
  no_rule,        ///< It uses shared memory in a way that nobody has measured. The totals leave it out.
  conflict_free,  ///< An engine of its own runs it, with no conflicts. The counters of loads and stores leave it out.
  permute,        ///< It moves data between lanes. Counters may include it, but there is no array to lay out.
  unfollowed,     ///< Code that may make any accesses at all.
};

/// The part of a chip that runs an instruction which is no load, store or atomic.
enum class Engine : std::uint8_t {
  none,
  barrier,        ///< `mbarrier`.
  block_barrier,  ///< `__syncthreads` and its kin. They are listed only in a kernel as it is written.
  shuffle,
  matrix,       ///< `wgmma` and `tcgen05`, which find their operands through descriptors.
  bulk_copy,    ///< TMA, for consecutive bytes.
  tensor_copy,  ///< TMA, through a tensor map.
};

/// The source accesses that one execution serves together, as a wide load serves its elements. The first bears the
/// cost.
using Sources = std::vector<const llvm::DILocation*>;

/// The model of nvcc has chosen an instruction's width, and cannot know that nvcc chooses the same.
struct WidthGuess {
  unsigned other_bytes = 0;     ///< The width that it has if the guess is wrong.
  std::string_view depends_on;  ///< Such as "how it unrolls the loop".
};

/// A memory instruction that the target issues.
struct MemoryInstruction {
  Space space = Space::shared;
  InstructionShape shape;
  std::string name;  ///< As a disassembler shows it, or in words if it is not modelled.
  Coverage coverage = Coverage::modelled;
  Sources sources;
  /// If the optimiser has made it of the like accesses of several branches, `sources` are those of the first branch,
  /// and these are those of the others. Which of them an execution stands for, only its lanes can tell.
  std::vector<Sources> other_branches;
  std::vector<ArrayId> arrays;   ///< All the shared arrays that it may access. Empty if they are not known.
  std::int64_t array_bytes = 0;  ///< 0 if the launch sets the size, or the array is not known.
  Engine engine = Engine::none;
  /// What a `wgmma` reads of its operands for its whole warpgroup, a bulk copy moves, or a lane shuffles. 0 if that is
  /// not known.
  unsigned engine_bytes = 0;
  unsigned own_offset = 0;       ///< What a direct load adds to the address that it is given.
  bool has_source_size = false;  ///< It is a copy that may be told to read less than it writes.
  bool may_leave_block = false;  ///< Its address may be in the shared memory of another block of the cluster.
  std::optional<WidthGuess> guess;

  /// Empty unless it always accesses the same one.
  ArrayId array() const { return arrays.size() == 1 ? arrays.front() : ArrayId(); }
};

/// What a kernel's code suggests of its block shape.
struct BlockHints {
  std::array<bool, 3> uses_axis{};
  std::array<std::optional<std::int64_t>, 3> limit;  ///< More threads would index past an array or into the next block.
  std::int64_t wave_size = 32;
};

/// A variable in shared memory.
struct SharedObject {
  ArrayId array;  ///< Empty for what the back end has added.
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
  std::set<ArrayId> arrays_as_written;  ///< Those that the unoptimised code mentions.
  BlockHints block_hints;
  InstructionSource instruction_source = InstructionSource::as_written;
  /// An array that the compiler may place elsewhere, which would move others within a line.
  std::string guessed_place;
  std::optional<RegisterUse> register_use;  ///< Only a compiler's final code tells this.
};

}  // namespace lds
