#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include <utility>

namespace lds {

/// Builds a shuffle, vote or lane count from primitives. Null if `call` is none that we know.
llvm::Value* express_lane_exchange(llvm::IRBuilderBase& builder, llvm::IntrinsicInst& call, unsigned wave_size);

}  // namespace lds
