// The control flow of SASS.
//
// Branches become those of the IR. The instructions that bring a warp's lanes together again are passed over, since the
// evaluator does that at the first block that they share. A function has no fixed registers for its arguments, so it is
// lifted anew for each chain of calls that leads to it. The same holds for the library's division, which is a call too.

#include "analyzer/sass/lifter.h"

#include <llvm/Analysis/InstSimplifyFolder.h>

#include <deque>

#include "analyzer/lowering/ir/primitives.h"
#include "analyzer/lowering/ir/traps.h"
#include "analyzer/lowering/optimise/optimiser.h"
#include "analyzer/sass/operation.h"
#include "analyzer/sass/source_lines.h"
#include "analyzer/sass/unknown_operations.h"
#include "support/input_error.h"

namespace lds {
namespace {

using llvm::BasicBlock;
using llvm::Value;
using Kind = SassOperand::Kind;

constexpr std::size_t kMostInstructions = 2'000'000;

/// An instruction, as it is reached by one chain of calls.
struct Place {
  std::size_t instruction = 0;
  std::vector<std::size_t> returns;  ///< Where each of those calls goes on, the innermost last.

  auto operator<=>(const Place&) const = default;
};

bool ends_block(const SassInstruction& instruction) {
  return llvm::is_contained({"BRA", "BRX", "BRXU", "JMP", "JMX", "JMXU", "CALL", "RET", "EXIT", "KILL"},
                            instruction.opcode) ||
         instruction.name == "BPT.TRAP";
}

BasicBlock& create_entry(llvm::Function& function) {
  BasicBlock* entry = BasicBlock::Create(function.getContext(), "", &function);
  llvm::IRBuilder<>(entry).CreateUnreachable();
  return *entry;
}

class Lifter {
 public:
  Lifter(const Cubin& cubin, const CubinKernel& kernel, const SassCode& code, std::span<const Parameter> parameters,
         LoweredKernel& lifted)
      : cubin_(cubin),
        code_(code),
        lifted_(lifted),
        entry_(create_entry(*lifted.function)),
        b_(entry_.getContext(), llvm::InstSimplifyFolder(entry_.getDataLayout())),
        registers_(entry_),
        environment_(cubin, kernel, code, parameters, entry_),
        context_{b_, registers_, environment_, lifted, code},
        labelled_(code.instructions.size() + 1) {
    for (const auto& [name, instruction] : code.labels) labelled_[instruction] = true;
  }

  void lift() {
    BasicBlock* first = block_at({});
    for (SourceLines lines(*lifted_.function, code_); !waiting_.empty(); waiting_.pop_front())
      lift_block(waiting_.front(), lines);
    entry_.getTerminator()->eraseFromParent();
    llvm::IRBuilder<>(&entry_).CreateBr(first);

    llvm::Module& module = *entry_.getModule();
    remove_traps(*lifted_.function);
    run_passes(module, nullptr, "function(mem2reg)");
    environment_.drop_rank_from_addresses();
    // The stack pointer is a constant, so a stack that holds only spilled registers turns into values too.
    run_passes(module, nullptr, "function(instsimplify,sroa<preserve-cfg>,instsimplify,adce)");
    run_passes(module, nullptr, "function(lower-switch,fix-irreducible,loop-simplify,lcssa)");
  }

 private:
  BasicBlock* create_block() { return BasicBlock::Create(b_.getContext(), "", lifted_.function); }

  BasicBlock* block_at(const Place& place) {
    BasicBlock*& block = blocks_[place];
    if (block == nullptr) {
      block = create_block();
      waiting_.push_back(place);
    }
    return block;
  }

  std::size_t instruction_at(llvm::StringRef label) const {
    const auto found = code_.labels.find(label);
    if (found == code_.labels.end()) throw InputError("its code jumps to '{}', which is not there", label.str());
    return found->second;
  }

  void lift_block(Place place, SourceLines& lines) {
    b_.SetInsertPoint(blocks_.at(place));
    registers_.start_block(*b_.GetInsertBlock());
    do {
      if (place.instruction == code_.instructions.size()) throw InputError("its code is cut short");
      const SassInstruction& instruction = code_.instructions[place.instruction++];
      b_.SetCurrentDebugLocation(lines.location_of(instruction));
      if (++lifted_count_ > kMostInstructions) {
        mark_unfollowed("code past the limit of two million instructions, with calls inlined");
        b_.CreateRetVoid();
        return;
      }
      Value* guard = instruction.guard ? predicate(*instruction.guard) : b_.getTrue();
      if (ends_block(instruction)) {
        leave_block(instruction, guard, place);
        return;
      }
      if (guard != b_.getFalse()) lift_instruction(instruction, guard != b_.getTrue() ? guard : nullptr);
    } while (!labelled_[place.instruction]);
    registers_.finish_block(b_);
    b_.CreateBr(block_at(place));
  }

  Value* predicate(const SassOperand& operand) {
    Value* value = registers_.read(operand.name);
    return operand.is_inverted ? b_.CreateNot(value) : value;
  }

  void lift_instruction(const SassInstruction& instruction, Value* guard) {
    const SassForm* form = form_of(instruction);
    const bool branches =
        guard != nullptr && (form != nullptr ? form->depends_on_lanes : may_hide_accesses(instruction));
    BasicBlock* before = b_.GetInsertBlock();
    BasicBlock* guarded = branches ? create_block() : nullptr;
    BasicBlock* after = branches ? create_block() : nullptr;
    if (branches) {
      b_.CreateCondBr(guard, guarded, after);
      b_.SetInsertPoint(guarded);
    }
    SassOperation::Writes writes = results_of(instruction, form, guard);
    if (branches) {
      b_.CreateBr(after);
      b_.SetInsertPoint(after);
      for (auto& [name, value] : writes) {
        llvm::PHINode* merged = b_.CreatePHI(value->getType(), 2);
        merged->addIncoming(value, guarded);
        merged->addIncoming(llvm::Constant::getNullValue(value->getType()), before);
        value = merged;
      }
    }
    for (const auto& [name, value] : writes) registers_.write(b_, name, value, guard);
  }

  SassOperation::Writes results_of(const SassInstruction& instruction, const SassForm* form, Value* guard) {
    if (form != nullptr) {
      try {
        SassOperation known(context_, instruction, guard);
        form->lift(known);
        if (known.operands_left() == 0) return known.writes();
      } catch (const UnknownForm&) {  // NOLINT(bugprone-empty-catch): it is then treated like an unknown opcode.
      }
    }
    SassOperation unknown(context_, instruction, guard);
    forget_results(unknown);
    if (may_hide_accesses(instruction)) mark_unfollowed("the instruction " + instruction.name.str());
    return unknown.writes();
  }

  void mark_unfollowed(const std::string& what, Space space = Space::shared) {
    mark_access(b_, lifted_,
                {.space = space,
                 .name = what,
                 .coverage = Coverage::unfollowed,
                 .sources = {b_.getCurrentDebugLocation().get()}},
                nullptr);
  }

  /// `next` is the instruction after it.
  void leave_block(const SassInstruction& instruction, Value* guard, const Place& next) {
    for (const SassOperand& operand : instruction.operands) {
      if (operand.kind == Kind::predicate) guard = b_.CreateAnd(guard, predicate(operand));
    }
    // .DIV leads to a copy of the code for a warp whose lanes are apart. .ANY repeats a uniform instruction for each of
    // the values that the lanes have for it, which changes no count.
    if (instruction.opcode == "BRA" && (instruction.has("DIV") || instruction.has("ANY"))) guard = b_.getFalse();
    registers_.finish_block(b_);
    if (guard == b_.getFalse()) {
      b_.CreateBr(block_at(next));
      return;
    }
    BasicBlock* taken = create_block();
    if (guard != b_.getTrue()) {
      b_.CreateCondBr(guard, taken, block_at(next));
    } else {
      b_.CreateBr(taken);
    }
    b_.SetInsertPoint(taken);
    registers_.start_block(*taken);
    transfer(instruction, next);
  }

  void transfer(const SassInstruction& instruction, Place next) {
    const SassOperand* last = instruction.operands.empty() ? nullptr : &instruction.operands.back();
    const bool is_direct = last != nullptr && last->kind == Kind::label;
    if (instruction.opcode == "EXIT") {
      b_.CreateRetVoid();
    } else if (instruction.opcode == "BPT") {
      b_.CreateUnreachable();
    } else if (is_direct &&
               (instruction.opcode == "BRA" || (instruction.opcode == "CALL" && last->text.starts_with(".L")))) {
      b_.CreateBr(block_at({instruction_at(last->text), next.returns}));
    } else if (instruction.opcode == "CALL") {
      call(instruction, is_direct && !instruction.has_operand(Kind::value_register) ? last->text : "", std::move(next));
    } else if (instruction.opcode == "RET" && !next.returns.empty()) {
      next.instruction = next.returns.back();
      next.returns.pop_back();
      b_.CreateBr(block_at(next));
    } else if (!instruction.branch_targets.empty() && instruction.opcode.starts_with("BRX") &&
               instruction.operands.size() == 2 && instruction.operands[0].kind == Kind::value_register) {
      jump_through_table(instruction, next);
    } else {
      mark_unfollowed("the instruction " + instruction.name.str());
      b_.CreateRetVoid();
    }
  }

  /// The callee is empty if a register holds it.
  void call(const SassInstruction& instruction, llvm::StringRef callee, Place next) {
    const bool is_recursive = llvm::is_contained(next.returns, next.instruction);
    if (code_.labels.contains(callee) && !is_recursive) {
      next.returns.push_back(std::exchange(next.instruction, instruction_at(callee)));
      b_.CreateBr(block_at(next));
      return;
    }
    const bool is_of_system = instruction.has("ABS") && !cubin_.has_separate_functions;
    if (!is_of_system) {
      mark_unfollowed(is_recursive ? "a recursive call" : "a call through a pointer or into other code",
                      environment_.uses_shared_memory() ? Space::shared : Space::global);
    }
    // Such a call keeps to the ABI, which has the results in the registers from R4 on.
    const unsigned results = is_of_system ? 2 : 12;
    for (unsigned i = 0; i < results; ++i)
      registers_.write(b_, SassRegister{.number = 4} + i, call_unknown(b_, instruction.name, {}), nullptr);
    registers_.finish_block(b_);
    b_.CreateBr(block_at(next));
  }

  /// The register and the constant together give the target's distance from the next instruction.
  void jump_through_table(const SassInstruction& jump, const Place& next) {
    constexpr std::uint32_t kInstructionBytes = 16;
    const std::uint32_t origin = jump.offset + kInstructionBytes + static_cast<std::uint32_t>(jump.operands[1].number);
    Value* target = b_.CreateAdd(registers_.read(jump.operands[0].name), b_.getInt32(origin));
    for (const llvm::StringRef label : llvm::ArrayRef(jump.branch_targets).drop_back()) {
      const std::size_t index = instruction_at(label);
      if (index == code_.instructions.size()) throw InputError("its code is cut short");
      BasicBlock* other = create_block();
      b_.CreateCondBr(b_.CreateICmpEQ(target, b_.getInt32(code_.instructions[index].offset)),
                      block_at({index, next.returns}), other);
      b_.SetInsertPoint(other);
    }
    b_.CreateBr(block_at({instruction_at(jump.branch_targets.back()), next.returns}));
  }

  const Cubin& cubin_;
  const SassCode& code_;
  LoweredKernel& lifted_;
  BasicBlock& entry_;
  llvm::IRBuilder<llvm::InstSimplifyFolder> b_;
  SassRegisters registers_;
  SassEnvironment environment_;
  SassContext context_;
  std::vector<bool> labelled_;
  std::map<Place, BasicBlock*> blocks_;
  std::deque<Place> waiting_;
  std::size_t lifted_count_ = 0;
};

BlockHints block_hints_of(const SassCode& code) {
  BlockHints hints;
  for (const SassInstruction& instruction : code.instructions) {
    for (const SassOperand& operand : instruction.operands) {
      for (const auto& [used, name] : llvm::zip(hints.uses_axis, std::array{"SR_TID.X", "SR_TID.Y", "SR_TID.Z"}))
        used |= operand.text == name;
    }
  }
  return hints;
}

}  // namespace

LiftedKernel lift_kernel(llvm::LLVMContext& context, const Cubin& cubin, const CubinKernel& kernel,
                         const SassCode& code, std::span<const Parameter> parameters) {
  LiftedKernel lifted{std::make_unique<llvm::Module>("", context),
                      {.static_shared_bytes = kernel.static_shared_bytes,
                       .block_hints = block_hints_of(code),
                       .instruction_source = InstructionSource::compiled,
                       .register_use = kernel.register_use}};
  lifted.module->setDataLayout("e-p3:32:32-i64:64");
  lifted.code.function = llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                                                llvm::GlobalValue::ExternalLinkage, "kernel", *lifted.module);
  Lifter(cubin, kernel, code, parameters, lifted.code).lift();
  return lifted;
}

}  // namespace lds
