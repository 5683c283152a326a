#include "analyzer/lowering/nvidia/inline_ptx.h"

#include <fmt/format.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "analyzer/lowering/ir/assembly_operands.h"
#include "analyzer/lowering/ir/primitives.h"
#include "analyzer/lowering/ir/shared_memory.h"
#include "analyzer/lowering/nvidia/ptx_arithmetic.h"

namespace lds {
namespace {

using llvm::Value;
using Values = llvm::SmallVector<Value*, 2>;

bool is_address(llvm::StringRef operand) { return operand.starts_with('['); }

/// Whether accesses cannot be merged across the statement.
bool orders_memory(const PtxStatement& statement) {
  return llvm::is_contained({"bar", "barrier", "membar", "fence", "mbarrier"}, statement.opcode) ||
         statement.name.contains("wait");
}

bool has_destination(const PtxStatement& statement) {
  return !statement.operands.empty() && !is_address(statement.operands.front()) && !orders_memory(statement) &&
         statement.opcode != "bra";
}

class Translator {
 public:
  Translator(LoweredKernel& kernel, llvm::CallBase& assembly)
      : kernel_(kernel), assembly_(assembly), b_(&assembly), registers_(b_, assembly) {}

  void translate() {
    const std::string text = assembly_text(assembly_);
    const std::vector<PtxStatement> statements = parse_ptx(text);
    jumps_ = llvm::any_of(
        statements, [](const PtxStatement& s) { return s.opcode == "bra" || s.opcode == "brx" || s.opcode == "call"; });
    for (const PtxStatement& statement : statements) translate(statement);
    if (Value* result = registers_.result()) assembly_.replaceAllUsesWith(result);
    assembly_.eraseFromParent();
  }

 private:
  void translate(const PtxStatement& statement) {
    Value* guard = statement.guard.empty() ? nullptr : registers_.read(statement.guard, 1);
    const bool uses_memory = llvm::any_of(statement.operands, is_address) || statement.name.starts_with("wgmma.mma");
    Values values;
    if (statement.opcode == "exit" || statement.opcode == "ret") {
      exit_if(guard != nullptr ? guard : b_.getTrue());
    } else if (uses_memory) {
      values = guard != nullptr ? access_if(guard, statement) : access(statement);
    } else if (statement.has("shared") &&
               !llvm::is_contained({"cvta", "isspacep", "mapa", "fence", "getctarank"}, statement.opcode)) {
      mark({.name = "this inline PTX", .coverage = Coverage::unfollowed}, nullptr);
    } else if (!jumps_) {
      values = compute_ptx(b_, registers_, statement);
    }
    if (orders_memory(statement)) b_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
    if (!has_destination(statement) && (statement.opcode != "mbarrier" || statement.operands.empty())) return;

    for (const auto& [index, name] : llvm::enumerate(ptx_elements(statement.operands.front()))) {
      Value* value = index < values.size() ? values[index] : registers_.opaque(64);
      if (guard != nullptr && registers_.is_written(name)) {
        value = b_.CreateSelect(guard, value, registers_.read(name, value->getType()->getIntegerBitWidth()));
      }
      registers_.write(name, value);
    }
  }

  void exit_if(Value* guard) {
    if (jumps_) guard = registers_.opaque(1);
    llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(guard, assembly_.getIterator(), /*Unreachable=*/true);
    llvm::ReplaceInstWithInst(end, llvm::ReturnInst::Create(b_.getContext()));
    b_.SetInsertPoint(&assembly_);
  }

  Values access_if(Value* guard, const PtxStatement& statement) {
    llvm::BasicBlock* before = assembly_.getParent();
    llvm::Instruction* guarded = llvm::SplitBlockAndInsertIfThen(guard, assembly_.getIterator(), false);
    b_.SetInsertPoint(guarded);
    Values values = access(statement);
    b_.SetInsertPoint(&assembly_);
    for (Value*& value : values) {
      llvm::PHINode* merged = b_.CreatePHI(value->getType(), 2);
      merged->addIncoming(value, guarded->getParent());
      merged->addIncoming(llvm::Constant::getNullValue(value->getType()), before);
      value = merged;
    }
    return values;
  }

  Values access(const PtxStatement& s) {
    if (s.has("param") || s.has("const") || s.has("local") || s.opcode.starts_with("prefetch")) return {};
    const bool is_plain = llvm::is_contained({"ld", "ldu", "st", "atom", "red"}, s.opcode) && s.bits() >= 8 &&
                          !s.has("async") && !s.name.contains("::cluster");
    const bool is_matrix = (s.opcode == "ldmatrix" || s.opcode == "stmatrix") && s.has("m8n8");
    const bool is_copy = s.name.starts_with("cp.async.ca") || s.name.starts_with("cp.async.cg");
    if (!is_plain && !is_matrix && !is_copy) {
      const bool is_shared =
          s.has("shared") || s.opcode == "wgmma" || s.opcode == "mbarrier" || (s.opcode == "wmma" && !s.has("global"));
      if (is_shared) mark({.name = family_of(s), .coverage = Coverage::no_rule}, nullptr);
      return {};
    }
    if (jumps_) {
      if (!s.has("global") || is_copy)
        mark({.name = "inline PTX with a branch", .coverage = Coverage::unfollowed}, nullptr);
      return {};
    }
    const unsigned named_space = s.has("global") ? kGlobalAddressSpace : kGenericAddressSpace;
    Value* pointer =
        registers_.address(*llvm::find_if(s.operands, is_address), s.has("shared") ? kSharedAddressSpace : named_space);
    if (is_plain) return s.opcode == "atom" || s.opcode == "red" ? update(s, pointer) : transfer(s, pointer);
    if (is_matrix) {
      move_matrices(s, pointer);
    } else {
      copy(s, pointer);
    }
    return {};
  }

  /// The opcode and as many modifiers as name what it does.
  static std::string family_of(const PtxStatement& statement) {
    std::string name = statement.opcode.str();
    for (const llvm::StringRef part : llvm::ArrayRef(statement.modifiers).take_front(statement.opcode == "cp" ? 2 : 1))
      name += "." + part.str();
    return name;
  }

  Values transfer(const PtxStatement& s, Value* pointer) {
    auto* type = llvm::FixedVectorType::get(b_.getIntNTy(s.bits()), s.count('v'));
    const llvm::Align alignment(std::uint64_t{s.bits()} / 8 * s.count('v'));
    if (s.opcode == "st") {
      b_.CreateAlignedStore(llvm::PoisonValue::get(type), pointer, alignment, s.has("volatile"));
      return {};
    }
    Value* loaded = b_.CreateAlignedLoad(type, pointer, alignment, s.has("volatile"));
    Values parts;
    for (unsigned i = 0; i < s.count('v'); ++i) parts.push_back(b_.CreateExtractElement(loaded, i));
    return parts;
  }

  Values update(const PtxStatement& s, Value* pointer) {
    using Update = llvm::AtomicRMWInst;
    constexpr llvm::AtomicOrdering kRelaxed = llvm::AtomicOrdering::Monotonic;
    Value* operand = registers_.read(s.operands.back(), s.bits());
    if (s.has("cas"))
      return {b_.CreateExtractValue(b_.CreateAtomicCmpXchg(pointer, operand, operand, {}, kRelaxed, kRelaxed), 0)};
    if (s.type_class() == 'f') {  // Only the width matters.
      b_.CreateAtomicRMW(
          Update::FAdd, pointer,
          llvm::Constant::getNullValue(llvm::FixedVectorType::get(b_.getHalfTy(), llvm::divideCeil(s.bits(), 16))), {},
          kRelaxed);
      return {};
    }
    Update::BinOp operation = Update::Xchg;
    for (const auto& [name, op] : {std::pair("add", Update::Add),
                                   {"and", Update::And},
                                   {"or", Update::Or},
                                   {"xor", Update::Xor},
                                   {"min", Update::Min},
                                   {"max", Update::Max},
                                   {"inc", Update::UIncWrap},
                                   {"dec", Update::UDecWrap}}) {
      if (s.has(name)) operation = op;
    }
    return {b_.CreateAtomicRMW(operation, pointer, operand, {}, kRelaxed)};
  }

  void move_matrices(const PtxStatement& s, Value* pointer) {
    const bool loads = s.opcode == "ldmatrix";
    const unsigned matrices = s.count('x');
    const Space space = space_of(*pointer).value_or(Space::global);
    // The stand-in for wmma also reads global memory this way, which the hardware does by other instructions.
    mark({space,
          {loads ? Operation::matrix_load : Operation::matrix_store, 16, matrices},
          fmt::format("{}.16.M{}88{}", loads ? "LDSM" : "STSM", s.has("trans") ? "T" : "",
                      matrices > 1 ? fmt::format(".{}", matrices) : ""),
          space == Space::global ? Coverage::unfollowed : Coverage::modelled},
         pointer);
  }

  void copy(const PtxStatement& s, Value* to) {
    unsigned bytes = 0;
    if (s.operands.size() < 3 || s.operands[2].getAsInteger(0, bytes) || !llvm::is_contained({4U, 8U, 16U}, bytes)) {
      mark({.name = "a cp.async of no valid size", .coverage = Coverage::unfollowed}, nullptr);
      return;
    }
    const InstructionShape shape{Operation::async_copy, bytes};
    if (s.has("cg")) {
      mark({Space::shared, shape, "cp.async.cg", Coverage::no_rule}, to);
    } else {
      mark({Space::shared, shape, bytes == 4 ? "LDGSTS" : fmt::format("LDGSTS.{}", bytes * 8)}, to);
    }
    mark({Space::global, {Operation::load, bytes}}, registers_.address(s.operands[1], kGlobalAddressSpace));
  }

  void mark(MemoryInstruction instruction, Value* pointer) {
    instruction.sources = {source_of(assembly_)};
    if (pointer != nullptr) instruction.arrays = arrays_behind(*pointer);
    mark_access(b_, kernel_, std::move(instruction), pointer);
  }

  LoweredKernel& kernel_;
  llvm::CallBase& assembly_;
  llvm::IRBuilder<> b_;
  PtxRegisters registers_;
  bool jumps_ = false;
};

}  // namespace

void translate_inline_ptx(LoweredKernel& kernel) {
  for (llvm::CallBase* assembly : inline_assembly_in(*kernel.function)) Translator(kernel, *assembly).translate();
}

}  // namespace lds
