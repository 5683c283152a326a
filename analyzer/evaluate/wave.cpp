#include "analyzer/evaluate/wave.h"

namespace lds {

Wave::Wave(const Context& context, Interpreter& interpreter)
    : context_(context),
      slice_(context.slice),
      interpreter_(interpreter),
      symbols_(interpreter.symbols()),
      arrivals_(slice_.kernel().function->getMaxBlockNumber()),
      rejoining_(arrivals_.size()) {}

void Wave::run(LaneMask lanes) {
  arrival_at(slice_.kernel().function->getEntryBlock()).active = {lanes, lanes};
  run_region(nullptr);
}

void Wave::run_region(const llvm::Loop* loop) {
  for (const llvm::BasicBlock* block : slice_.schedule(loop)) {
    if (arrival_at(*block).active.may == 0) continue;
    const llvm::Loop* inner = slice_.loops().getLoopFor(block);
    if (inner == loop) {
      run_block(*block);
    } else {
      run_loop(*inner);
    }
  }
}

/// The lanes that wait at a block were gathered edge by edge, and that alone would never regain a `must`. In
///
///     if (data[t] > 0) a(); else b();
///     c();
///
/// each lane may reach a() and may reach b(), so both edges into c() say only "may". Yet every lane that had to reach
/// the branch has to reach c(). `branch` therefore leaves a note, in `rejoining_`, at the branch's post-dominator.
/// Three rules then apply there:
///
/// 1. A lane that had to reach the branch, and may be here, must be here.
/// 2. If all the lanes that may have reached the branch may be here, the branch has left no trace. Whether they are
///    scattered, and why, is then as it was before it.
/// 3. If every lane that may be here must be, nothing is unknown, and nothing is scattered.
///
/// `scattered` matters to the cost. If the condition is the same unknown for all lanes, as in `if (n > 0)`, the wave
/// runs a() with all its lanes or not at all, and a conflict in it is certain whenever it runs. If each lane decides
/// for itself, as above, it may be that only one lane runs it, and the conflict is merely possible.
void Wave::run_block(const llvm::BasicBlock& block) {
  const Slice::Block& plan = slice_[block];
  Arrival arrival = std::exchange(arrival_at(block), {});
  ActiveLanes& active = arrival.active;
  const ActiveLanes before = std::exchange(rejoining_[block.getNumber()], {});
  active.must |= before.must & active.may;
  if (before.may == active.may) active = {active.may, active.must, before.scattered, before.cause};
  if (active.must == active.may) active = {active.may, active.must};

  context_.budget.spend(1 + static_cast<std::int64_t>(plan.phis.size()), block.getTerminator());
  for (const auto& [phi, value] : llvm::zip(plan.phis, arrival.phis)) interpreter_.set(*phi, std::move(value));
  for (const llvm::Instruction* instruction : plan.body) interpreter_.execute(*instruction, active);
  if (plan.branch != nullptr && plan.branch->isConditional()) {
    branch(*plan.branch, active);
  } else {
    send(block, plan.branch != nullptr ? plan.branch->getSuccessor(0) : plan.join, active);
  }
}

void Wave::branch(const llvm::BranchInst& branch, const ActiveLanes& active) {
  const llvm::BasicBlock& block = *branch.getParent();
  const Algebra math(symbols_, active.may);
  const Affine condition =
      math.bitwise(llvm::Instruction::And, interpreter_.value_of(*branch.getCondition()), Algebra::constant(1, 1));
  symbols_.raise_pending(condition, active.may);
  LaneMask unsure = math.unknown_lanes(condition);
  Unknown answer = unsure != 0 ? Algebra(symbols_, unsure).describe_result(&condition) : Unknown();

  // A check that is taken as passing would never end a loop. After the nominal trips it may go either way.
  if (condition.assumed_of && !frames_.empty() && frames_.back().loop->isLoopExiting(&block)) {
    Frame& frame = frames_.back();
    if (!frame.unknown_end) frame.unknown_end = symbols_.unknown(*condition.assumed_of)->cause;
    if (frame.unsure_trips + 2 >= kNominalTrips) {
      unsure = active.may;
      answer.cause.join(symbols_.unknown(*condition.assumed_of)->cause);
    }
  }

  ActiveLanes onward = active;
  if (unsure != 0) {
    onward.must &= ~unsure;
    onward.scattered |= answer.varies;
    onward.cause.join(answer.cause);
    if (const llvm::BasicBlock* join = slice_[block].join) {
      ActiveLanes& before = rejoining_[join->getNumber()];
      if (before.may == 0) before = active;
      before.must |= active.must;
    }
  }
  const LaneMask taken = condition.base.nonzero(active.may);
  for (const auto& [successor, known] : {std::pair(0U, taken), std::pair(1U, ~taken)}) {
    const LaneMask lanes = active.may & (known | unsure);
    send(block, branch.getSuccessor(successor), {lanes, onward.must & lanes, onward.scattered, onward.cause});
  }
}

/// Adds lanes to those that wait at `to`, which is null at the kernel's end, with their values for its phis.
void Wave::send(const llvm::BasicBlock& from, const llvm::BasicBlock* to, const ActiveLanes& active) {
  if (active.may == 0) return;
  for (Frame& frame : llvm::reverse(frames_)) {
    if (to != nullptr && frame.loop->contains(to)) break;
    // A lane leaves in a period that was supposed to be like all others, so there are fewer such periods.
    if (frame.trial && !frame.unknown_end) throw Split{*frame.trial};
    frame.left |= active.may;
  }
  if (to == nullptr) return;

  Arrival& arrival = arrival_at(*to);
  const ActiveLanes earlier = arrival.active;
  ActiveLanes& all = arrival.active;
  all.may |= active.may;
  all.must |= active.must;
  all.cause.join(active.cause);
  all.scattered |= active.scattered;
  const bool varies = all.scattered;
  // Two different sets of lanes that each may be here need not be here together.
  all.scattered |= earlier.may != earlier.must && active.may != active.must && earlier.may != active.may;

  // A lane that may have come both ways has either value.
  const LaneMask both = earlier.may & active.may;
  const Algebra math(symbols_, all.may);
  for (const auto& [index, phi] : llvm::enumerate(slice_[*to].phis)) {
    Affine value = interpreter_.value_of(*phi->getIncomingValueForBlock(&from));
    if (earlier.may == 0) {
      arrival.phis.push_back(std::move(value));
      continue;
    }
    Affine& merged = arrival.phis[index];
    if (both != 0) {
      const Affine either = Algebra(symbols_, both).blend(value, merged, {.varies = varies, .cause = all.cause});
      value = Algebra(symbols_, active.may).merge(both, either, value);
    }
    merged = math.merge(active.may, value, merged);
  }
}

}  // namespace lds
