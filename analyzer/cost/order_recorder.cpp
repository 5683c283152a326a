#include "analyzer/cost/order_recorder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StableHashing.h>
#include <llvm/Support/MathExtras.h>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include "analyzer/lowering/ir/fingerprint.h"
#include "analyzer/lowering/ir/primitives.h"
#include "analyzer/lowering/ir/shared_memory.h"

namespace lds {
namespace {

using Scope = AccessOrder::Scope;

/// Of all the block's waves together.
constexpr std::size_t kMostExecutions = 100'000;

class OrderBuilder {
 public:
  OrderBuilder(const LoweredKernel& kernel, Scope scope) : kernel_(kernel), order_{scope} {}

  std::optional<AccessOrder> build(const AccessProfile& profile) {
    std::map<std::pair<unsigned, unsigned>, std::uint32_t> numbers;
    for (const std::vector<Execution>& wave : profile.waves) {
      std::vector<std::uint32_t>& steps = order_.waves.emplace_back();
      for (const auto& [instruction, pattern, times] : wave) {
        if (kernel_.instructions[instruction].coverage == Coverage::permute) continue;
        const auto [entry, is_new] = numbers.try_emplace({instruction, pattern}, order_.steps.size());
        if (is_new && !add_step(kernel_.instructions[instruction], profile.patterns[pattern])) return std::nullopt;
        steps.push_back(entry->second);
      }
    }
    return std::move(order_);
  }

 private:
  /// All `extern` arrays are the same memory.
  std::uint16_t number_of(const SharedObject& object) {
    const auto [entry, is_new] =
        arrays_.try_emplace(object.bytes != 0 ? object.array : ArrayId(), order_.arrays.size());
    if (is_new) order_.arrays.push_back({object.array, object.bytes});
    return entry->second;
  }

  /// Returns false if not even its arrays are known.
  bool add_step(const MemoryInstruction& instruction, const Pattern& pattern) {
    AccessOrder::Step& step = order_.steps.emplace_back();
    if (instruction.engine == Engine::block_barrier) return true;
    if (instruction.coverage == Coverage::unfollowed || pattern.in_unknown_memory) return false;
    const AccessKind kind = instruction.shape.kind();
    const bool is_bulk = instruction.engine == Engine::bulk_copy;
    step = {.reads = is_bulk || kind == AccessKind::load || kind == AccessKind::atomic,
            .writes = is_bulk || kind != AccessKind::load,
            .bytes = is_bulk ? instruction.engine_bytes : instruction.shape.bytes,
            .alignment = instruction.shape.alignment(),
            .lanes = pattern.active.may};
    if (pattern.scatter || pattern.shift != 0 || step.bytes == 0 || instruction.coverage == Coverage::no_rule) {
      for (const SharedObject& object : kernel_.shared_objects) {
        if (llvm::is_contained(instruction.arrays, object.array)) order_.arrays[number_of(object)].is_known = false;
      }
      return !instruction.arrays.empty();
    }
    for (const unsigned lane : EachLane(step.lanes)) {
      const std::int64_t address = llvm::mod(pattern.addresses[lane], kWholeAddresses);
      const SharedObject* object = object_at(kernel_, instruction.arrays, address);
      if (object == nullptr) return false;
      const std::int64_t offset = llvm::mod(address - object->start, kWholeAddresses);
      step.places.push_back({number_of(*object), static_cast<std::int32_t>(offset)});
      std::int64_t& touched = order_.arrays[step.places.back().array].touched;
      touched = std::max<std::int64_t>(touched, offset + step.bytes);
    }
    return true;
  }

  const LoweredKernel& kernel_;
  AccessOrder order_;
  std::map<ArrayId, std::uint16_t> arrays_;
};

/// The blocks that no constant condition keeps from running. A kernel as it is written still has the others.
llvm::SetVector<const llvm::BasicBlock*> live_blocks(const llvm::Function& function) {
  llvm::SetVector<const llvm::BasicBlock*> live;
  live.insert(&function.getEntryBlock());
  for (std::size_t i = 0; i < live.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(live[i]->getTerminator());
    const auto* fixed = branch != nullptr && branch->isConditional()
                            ? llvm::dyn_cast<llvm::ConstantInt>(branch->getCondition())
                            : nullptr;
    if (fixed != nullptr) {
      live.insert(branch->getSuccessor(fixed->isZero() ? 1 : 0));
    } else {
      live.insert_range(llvm::successors(live[i]));
    }
  }
  return live;
}

bool has_seen_each_access(const LoweredKernel& kernel, const AccessProfile& profile) {
  std::set<unsigned> seen;
  for (const std::vector<Execution>& wave : profile.waves) {
    for (const Execution& execution : wave) seen.insert(execution.instruction);
  }
  const auto is_missed = [&](const llvm::Instruction& marker) {
    if (primitive_of(marker) != Primitive::access) return false;
    const MemoryInstruction& access = kernel.instructions[constant_operand(marker, 0)];
    return access.space == Space::shared && access.coverage == Coverage::modelled &&
           !seen.contains(constant_operand(marker, 0));
  };
  return llvm::none_of(live_blocks(*kernel.function),
                       [&](const llvm::BasicBlock* block) { return llvm::any_of(*block, is_missed); });
}

/// A hash of the known values of each argument.
std::map<unsigned, std::uint64_t> hash_arguments(const EvaluationRequest& request) {
  std::map<unsigned, std::uint64_t> hashes;
  for (const auto& [index, value] : request.launch.values) {
    std::uint64_t& hash = hashes[request.parameters[index].argument];
    hash = llvm::stable_hash_combine(hash, value);
  }
  return hashes;
}

}  // namespace

std::optional<AccessOrder> record_order(const KernelView& view, EvaluationRequest request, Scope scope) {
  const LoweredKernel& as_written = view.lowered();
  const std::map<unsigned, std::uint64_t> arguments = hash_arguments(request);
  const std::size_t most = kMostExecutions / llvm::divideCeil(volume(request.block), request.wave_size);
  request.goal =
      RecordSequence{.is_for_check = true, .stands_for_all = scope == Scope::any_launch, .most_executions = most};
  request.follows_sources = false;
  request.assumes = scope != Scope::any_launch;
  if (scope != Scope::launch) request.launch = {.block = partial(request.block)};
  const AccessProfile profile = view.evaluate(request);
  if (scope == Scope::any_launch && (profile.ending != Ending::complete || profile.has_assumed())) return std::nullopt;
  if (profile.ending != Ending::complete && !has_seen_each_access(as_written, profile)) return std::nullopt;

  std::optional<AccessOrder> order = OrderBuilder(as_written, scope).build(profile);
  if (!order) return std::nullopt;
  std::set<ArrayId> unknown;
  for (const AccessOrder::Array& array : order->arrays) {
    if (!array.is_known) unknown.insert(array.id);
  }
  order->is_cut = profile.ending != Ending::complete;
  order->fingerprint = fingerprint_of(as_written, unknown, arguments);
  return order;
}

}  // namespace lds
