#include "analyzer/lowering/lane_exchange.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "analyzer/lowering/primitives.h"

namespace lds {
namespace {

namespace id = llvm::Intrinsic;
using llvm::Value;

class LaneExchange {
 public:
  LaneExchange(llvm::IRBuilderBase& builder, llvm::IntrinsicInst& call, unsigned wave_size)
      : b_(builder), call_(call), wave_size_(wave_size) {}

  Value* express() {
    switch (call_.getIntrinsicID()) {
      case id::nvvm_read_ptx_sreg_laneid: return lane();
      case id::nvvm_shfl_sync_idx_i32: return read(operand(1), operand(2));
      case id::nvvm_vote_ballot_sync: return b_.CreateAnd(ballot(operand(1)), operand(0));
      case id::amdgcn_ballot: return ballot(operand(0));
      case id::amdgcn_mbcnt_lo: return count_below(0);
      case id::amdgcn_mbcnt_hi: return count_below(32);
      case id::amdgcn_readfirstlane: return call_primitive(b_, Primitive::first_lane, call_.getType(), operand(0));
      case id::amdgcn_readlane: return read(operand(0), operand(1));
      case id::amdgcn_ds_bpermute: return read(operand(1), b_.CreateLShr(operand(0), 2));
      default: return nullptr;
    }
  }

 private:
  Value* operand(unsigned index) const { return call_.getArgOperand(index); }
  Value* lane() { return call_primitive(b_, Primitive::lane, b_.getInt32Ty()); }
  Value* ballot(Value* condition) { return call_primitive(b_, Primitive::ballot, call_.getType(), condition); }

  Value* read(Value* value, Value* source) {
    return call_primitive(b_, Primitive::read_lane, value->getType(), {value, b_.CreateAnd(source, wave_size_ - 1)});
  }

  /// Operand 1 plus the bits of operand 0 that stand for lower lanes, bit 0 standing for lane `first`.
  Value* count_below(unsigned first) {
    Value* lower = b_.CreateSub(b_.CreateShl(b_.getInt64(1), b_.CreateZExt(lane(), b_.getInt64Ty())), b_.getInt64(1));
    Value* bits = b_.CreateAnd(b_.CreateTrunc(b_.CreateLShr(lower, first), b_.getInt32Ty()), operand(0));
    return b_.CreateAdd(b_.CreateUnaryIntrinsic(id::ctpop, bits), operand(1));
  }

  llvm::IRBuilderBase& b_;
  llvm::IntrinsicInst& call_;
  unsigned wave_size_;
};

}  // namespace

Value* express_lane_exchange(llvm::IRBuilderBase& builder, llvm::IntrinsicInst& call, unsigned wave_size) {
  return LaneExchange(builder, call, wave_size).express();
}

}  // namespace lds
