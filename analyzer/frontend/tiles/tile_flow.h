// Follows the address of a shared array through a kernel's source: through casts, sums, variables, fields and calls, as
// a pointer or as an integer, to each access. It pays no heed to the order of statements.
#pragma once

#include <set>

#include "analyzer/frontend/tiles/kernel_code.h"

namespace lds {

struct TileFlow {
  using Mention = KernelCode::Mention;

  /// What one subscript, or one chain of `+` and `-`, adds to an address.
  struct Displacement {
    std::vector<Mention> terms;
    std::int64_t unit = 1;
    bool selects_row = false;
    bool is_one_sum = true;  ///< The terms are written side by side, so that a helper could take them as one index.
    bool varies = false;     ///< It may differ from lane to lane.
    bool is_fixed = false;   ///< It is the same throughout the kernel.
  };

  /// The last extent of an array of arrays, or the stride that `wmma` is given.
  struct RowLength {
    Mention length;
    std::size_t tile = 0;
    std::int64_t unit = 1;
  };

  struct Tile {
    const clang::ValueDecl* declaration = nullptr;
    std::optional<std::size_t> parent;
    std::vector<std::size_t> start;  ///< The displacements from its parent.
    std::optional<Mention> tensor;   ///< The call of CuTe's `make_tensor`.
    std::optional<Refusal> refusal;
  };

  struct Use {
    std::size_t tile = 0;
    std::vector<std::size_t> displacements;
    std::set<std::size_t> row_lengths;
    std::vector<clang::SourceLocation> places;
    bool is_by_library = false;
    bool is_of_wmma = false;
  };

  std::vector<Displacement> displacements;
  std::vector<RowLength> row_lengths;
  std::vector<Tile> tiles;
  std::vector<Use> uses;
};

TileFlow follow_tiles(const KernelCode& code, const clang::VarDecl& array);

/// The last extent that is written in a declaration, or null.
const clang::Expr* last_extent_of(const clang::ValueDecl& declaration);

}  // namespace lds
