#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>

#include "analyzer/evaluate/interpreter.h"
#include "analyzer/lowering/ir/address_map.h"

namespace lds {
namespace {

/// The host may overwrite a `__constant__` table, but one that is declared with values is taken to keep them.
bool is_table(const llvm::GlobalVariable& variable) {
  if (!variable.hasInitializer()) return false;
  const bool has_values =
      !variable.getInitializer()->isNullValue() && !llvm::isa<llvm::UndefValue>(variable.getInitializer());
  return variable.isConstant() && (has_values || !variable.isExternallyInitialized());
}

}  // namespace

Affine Interpreter::address_of(const llvm::GlobalVariable& variable) {
  const auto& shared = slice_.kernel().shared_offsets;
  if (const auto placed = shared.find(&variable); placed != shared.end())
    return Algebra::constant(width_of(variable), placed->second);
  const std::int64_t place = llvm::find(variables_, &variable) - variables_.begin();
  if (std::cmp_equal(place, variables_.size())) variables_.push_back(&variable);
  return Algebra::constant(width_of(variable), start_of(Window::variable) + (place * kVariableSpacing));
}

Affine Interpreter::cast_address(const Affine& pointer, const llvm::Type& from, const llvm::Type& to) {
  const Algebra math = algebra();
  const std::int64_t move = generic_offset(from.getPointerAddressSpace()) - generic_offset(to.getPointerAddressSpace());
  Affine moved = math.extend(pointer, 64, true);
  if (move != 0) moved = math.add(moved, Algebra::constant(64, move));
  const unsigned width = layout_.getPointerSizeInBits(to.getPointerAddressSpace());
  return width == moved.width ? moved : math.with_width(moved, width);
}

Affine Interpreter::generic_address(const llvm::Value& pointer) {
  if (pointer.getType()->getPointerAddressSpace() == kGenericAddressSpace) return value_of(pointer);
  return cast_address(value_of(pointer), *pointer.getType(), *llvm::PointerType::getUnqual(pointer.getContext()));
}

void Interpreter::record(const llvm::CallInst& access) {
  const unsigned index = constant_operand(access, 0);
  const MemoryInstruction& instruction = slice_.kernel().instructions[index];
  const Affine address = generic_address(*access.getArgOperand(1));
  if (access.arg_size() == 2 || !context_.request.follows_sources) {
    context_.recorder.record(index, instruction, address, *active_lanes_, symbols_);
    return;
  }
  const ActiveLanes fetching = lanes_where(*access.getArgOperand(3));
  if (instruction.space == Space::global) {
    context_.recorder.record(index, instruction, address, fetching, symbols_);
    return;
  }
  const Recorder::Source source{generic_address(*access.getArgOperand(2)), fetching};
  context_.recorder.record(index, instruction, address, *active_lanes_, symbols_, &source);
}

ActiveLanes Interpreter::lanes_where(const llvm::Value& condition) {
  const Affine value = algebra().bitwise(llvm::Instruction::And, value_of(condition), Algebra::constant(1, 1));
  symbols_.raise_pending(value, active_);
  ActiveLanes lanes = *active_lanes_;
  const LaneMask unsure = algebra().unknown_lanes(value);
  lanes.may = value.base.nonzero(active_) | unsure;
  lanes.must &= lanes.may & ~unsure;
  if (unsure != 0) {
    const Unknown answer = Algebra(symbols_, unsure).describe_result(&value);
    lanes.scattered |= answer.varies;
    lanes.cause.join(answer.cause);
  }
  return lanes;
}

Affine Interpreter::load(const llvm::LoadInst& read) {
  const Algebra math = algebra();
  const Affine address = generic_address(*read.getPointerOperand());
  const llvm::Value* object = llvm::getUnderlyingObject(read.getPointerOperand(), /*MaxLookup=*/0);
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object);
  const bool is_local = window_of(address.base.first(active_)) == Window::local;
  const bool has_contents = slice_.is_tracked(*object) || (variable != nullptr && is_table(*variable));

  if (has_contents && !address.is_concrete()) {
    Unknown entry = math.describe_result(&address);
    entry.varies |= is_local;
    return math.of_symbol(width_of(read), symbols_.add(entry));
  }
  std::optional<Affine> known;
  if (has_contents) {
    known = is_local ? local_memory_.load(address.base, width_of(read), active_, symbols_)
                     : load_from_table(read, address.base);
  }
  return known ? *known : unknown(read, Cause::Kind::data, is_local || !math.is_uniform(address));
}

std::optional<Affine> Interpreter::load_from_table(const llvm::LoadInst& read, const Lanes& address) {
  const auto& table = llvm::cast<llvm::GlobalVariable>(*llvm::getUnderlyingObject(read.getPointerOperand(), 0));
  if (table.isExternallyInitialized()) context_.profile.assumed_tables.insert(&table);
  // The folder does not change the constant, whatever its signature says.
  auto* contents = const_cast<llvm::Constant*>(table.getInitializer());
  const std::int64_t start = address_of(table).base[0];
  Affine result{width_of(read)};
  for (LaneMask done = 0; done != active_;) {
    const std::int64_t at = address.first(active_ & ~done);
    const LaneMask here = address.where(active_, [&](std::int64_t other) { return other == at; });
    const llvm::Constant* entry =
        llvm::ConstantFoldLoadFromConst(contents, read.getType(), llvm::APInt(64, at - start, true), layout_);
    if (entry == nullptr || llvm::isa<llvm::UndefValue>(entry)) return std::nullopt;
    context_.budget.spend(1, &read);
    done |= here;
    result = Algebra(symbols_, done).merge(here, value_of(*entry), result);
  }
  return result;
}

void Interpreter::write_memory(const llvm::Instruction& writer) {
  const auto is_local = [&](const llvm::Value* operand) {
    return operand->getType()->isPointerTy() &&
           window_of(generic_address(*operand).base.first(active_)) == Window::local;
  };
  if (llvm::none_of(writer.operand_values(), is_local)) return;
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&writer)) {
    const Affine address = generic_address(*store->getPointerOperand());
    symbols_.raise_pending(address, active_);
    if (address.is_concrete() && active_lanes_->must == active_ &&
        store->getValueOperand()->getType()->isIntOrPtrTy()) {
      local_memory_.store(address.base, value_of(*store->getValueOperand()), active_, symbols_);
      return;
    }
    if (const std::optional<Split> split = algebra().describe_result(&address).pending) throw Split(*split);
  }
  local_memory_.forget();
}

}  // namespace lds
