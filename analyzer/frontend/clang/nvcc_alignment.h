#pragma once

#include <clang/AST/DeclBase.h>

namespace lds {

/// For `*(float4*)&tile[i]`, Clang trusts only the alignment that `tile` was declared with, and would split the
/// access. nvcc trusts the cast. If the target is NVIDIA's, this makes Clang do the same within `declaration`.
void align_casts_as_nvcc(clang::Decl& declaration);

}  // namespace lds
