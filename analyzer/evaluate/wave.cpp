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
  arrival_at(slice_.kernel().function->getEntryBlock()).presence = {lanes, lanes};
  run_region(nullptr);
}

void Wave::run_region(const llvm::Loop* loop) {
  for (const llvm::BasicBlock* block : slice_.schedule(loop)) {
    if (arrival_at(*block).presence.possible == 0) continue;
    const llvm::Loop* inner = slice_.loops().getLoopFor(block);
    if (inner == loop) {
      run_block(*block);
    } else {
      run_loop(*inner);
    }
  }
}

void Wave::run_block(const llvm::BasicBlock& block) {
  const Slice::Block& plan = slice_[block];
  Arrival arrival = std::exchange(arrival_at(block), {});
  Presence& presence = arrival.presence;
  const Presence before = std::exchange(rejoining_[block.getNumber()], {});
  presence.sure |= before.sure & presence.possible;
  if (before.possible == presence.possible)
    presence = {presence.possible, presence.sure, before.scattered, before.doubt};
  if (presence.sure == presence.possible) presence = {presence.possible, presence.sure};

  context_.budget.spend(1 + static_cast<std::int64_t>(plan.phis.size()), block.getTerminator());
  for (const auto& [phi, value] : llvm::zip(plan.phis, arrival.phis)) interpreter_.set(*phi, std::move(value));
  for (const llvm::Instruction* instruction : plan.body) interpreter_.execute(*instruction, presence);
  if (plan.branch != nullptr && plan.branch->isConditional()) {
    branch(*plan.branch, presence);
  } else {
    send(block, plan.branch != nullptr ? plan.branch->getSuccessor(0) : plan.join, presence);
  }
}

void Wave::branch(const llvm::BranchInst& branch, const Presence& presence) {
  const llvm::BasicBlock& block = *branch.getParent();
  const Algebra math(symbols_, presence.possible);
  const Affine condition =
      math.bitwise(llvm::Instruction::And, interpreter_.value_of(*branch.getCondition()), Algebra::constant(1, 1));
  symbols_.raise_pending(condition, presence.possible);
  LaneMask unsure = math.open_lanes(condition);
  Symbol doubt = unsure != 0 ? Algebra(symbols_, unsure).describe_result(&condition) : Symbol();

  // A check that is taken as passing would never end a loop. After the nominal trips it may go either way.
  if (condition.assumed_of && !frames_.empty() && frames_.back().loop->isLoopExiting(&block)) {
    Frame& frame = frames_.back();
    if (!frame.open_end) frame.open_end = symbols_[*condition.assumed_of].cause;
    if (frame.doubtful_trips + 2 >= kNominalTrips) {
      unsure = presence.possible;
      doubt.cause.absorb(symbols_[*condition.assumed_of].cause);
    }
  }

  Presence onward = presence;
  if (unsure != 0) {
    onward.sure &= ~unsure;
    onward.scattered |= doubt.varies;
    onward.doubt.absorb(doubt.cause);
    if (const llvm::BasicBlock* join = slice_[block].join) {
      Presence& before = rejoining_[join->getNumber()];
      if (before.possible == 0) before = presence;
      before.sure |= presence.sure;
    }
  }
  const LaneMask taken = condition.base.nonzero(presence.possible);
  for (const auto& [successor, known] : {std::pair(0U, taken), std::pair(1U, ~taken)}) {
    const LaneMask lanes = presence.possible & (known | unsure);
    send(block, branch.getSuccessor(successor), {lanes, onward.sure & lanes, onward.scattered, onward.doubt});
  }
}

void Wave::send(const llvm::BasicBlock& from, const llvm::BasicBlock* to, const Presence& presence) {
  if (presence.possible == 0) return;
  for (Frame& frame : llvm::reverse(frames_)) {
    if (to != nullptr && frame.loop->contains(to)) break;
    if (frame.trial && !frame.open_end) throw Split{*frame.trial};
    frame.left |= presence.possible;
  }
  if (to == nullptr) return;

  Arrival& arrival = arrival_at(*to);
  const Presence earlier = arrival.presence;
  Presence& all = arrival.presence;
  all.possible |= presence.possible;
  all.sure |= presence.sure;
  all.doubt.absorb(presence.doubt);
  all.scattered |= presence.scattered;
  const bool varies = all.scattered;
  all.scattered |=
      earlier.possible != earlier.sure && presence.possible != presence.sure && earlier.possible != presence.possible;

  // A lane that may have come both ways has either value.
  const LaneMask both = earlier.possible & presence.possible;
  const Algebra math(symbols_, all.possible);
  for (const auto& [index, phi] : llvm::enumerate(slice_[*to].phis)) {
    Affine value = interpreter_.value_of(*phi->getIncomingValueForBlock(&from));
    if (earlier.possible == 0) {
      arrival.phis.push_back(std::move(value));
      continue;
    }
    Affine& merged = arrival.phis[index];
    if (both != 0) {
      const Affine either = Algebra(symbols_, both).blend(value, merged, {.varies = varies, .cause = all.doubt});
      value = Algebra(symbols_, presence.possible).merge(both, either, value);
    }
    merged = math.merge(presence.possible, value, merged);
  }
}

}  // namespace lds
