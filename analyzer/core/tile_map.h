// How one kernel's source lays out an array: the tiles that it carves from it, their pitches, and the numbers that set
// those. In
//
//     constexpr int kPitch = DIM + PAD;
//     extern __shared__ char arena[];
//     half* keys = (half*)(arena + 8192);
//     ... keys[row * kPitch + col] ...
//
// `keys` is a tile, `kPitch` is its pitch, `row * kPitch + col` is one of its indices, and `PAD` is a knob.
//
// All of this is read off the text by rules of thumb. It only suggests edits, and fix/order_check.h decides whether one
// is right.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/core/array_source.h"

namespace lds {

/// An expression that an edit may replace or add to.
struct Phrase {
  std::string file;  ///< By real_path.
  SourceSpan span;
  Precedence precedence = Precedence::operand;
};

/// The size of an array, the offset of a tile, or the bytes that a launch asks for.
struct SizeText {
  struct Factor {
    SourceSpan span;
    std::int64_t product_bytes = 0;  ///< Of the product that it is in. It is 0 if that is no constant.
  };

  Phrase whole;
  std::int64_t unit = 1;  ///< The bytes that it counts in.
  std::vector<Factor> factors;
  bool is_variable = false;  ///< It initialises a variable, which may also be given to cudaFuncSetAttribute.
};

/// Who else an edit of some code bears on.
struct Reach {
  std::map<std::string, std::string> kernels;  ///< The names of those that compile it, by their symbols.
  std::optional<Location> other_use;           ///< A use in code that no kernel is compiled from, such as the host's.

  void join(const Reach& other) {
    kernels.insert(other.kernels.begin(), other.kernels.end());
    if (!other_use) other_use = other.other_use;
  }
};

/// A macro, a constant, a template argument or a kernel argument that serves only to make shared addresses.
struct Knob {
  std::string name;
  Phrase definition;
  std::vector<SourceSpan> twins;  ///< The same template argument, where the file names the same instance again.
  Location location;
  Excerpt excerpt;
  std::int64_t value = 0;
  bool is_macro = false;
  bool is_in_indices = false;             ///< Otherwise it is only in extents.
  std::vector<std::string> alternatives;  ///< Other definitions to try, if it chooses a layout or sets an XOR.
  Reach reach;
};

/// The distance between a tile's rows.
struct Pitch {
  /// A place where it is written. If `span` is a variable that also serves something else, the variable's own
  /// definition takes its place, with the pitch between `before` and `after`.
  struct Occurrence {
    SourceSpan span;
    bool is_factor = true;  ///< Otherwise it is an extent or the stride of `wmma`, and a sum needs no brackets there.
    std::string before;
    std::string after;
  };

  std::size_t tile = 0;
  std::int64_t bytes = 0;
  std::int64_t unit = 1;
  Phrase phrase;                              ///< Without its brackets.
  std::size_t first_addend_end = 0;           ///< As in Extent.
  std::int64_t padding = 0;                   ///< What follows that addend, in units.
  std::vector<Occurrence> occurrences;        ///< Empty unless all of them can be edited.
  std::optional<SourceSpan> first_statement;  ///< That has one, if one function has them all.
  std::map<std::size_t, std::int64_t> knobs;  ///< The bytes that it gains if each is raised by 1.
};

/// The layout of a CuTe tensor.
struct TensorLayout {
  std::optional<Phrase> definition;  ///< The arguments of its `Swizzle` if it has one, or else the layout itself.
  std::optional<CuteSwizzle> swizzle;
  bool needs_namespace = false;
  Reach reach;
};

struct Tile {
  std::string name;
  ArrayDeclaration declaration;
  Location location;
  Excerpt excerpt;
  std::int64_t unit = 1;              ///< The bytes that its indices count in.
  std::optional<std::size_t> parent;  ///< The tile whose address its own is made of.
  std::optional<SizeText> start;      ///< What is added to that address.
  std::optional<SizeText> extent;     ///< If it is declared as a flat array.
  bool has_rows = false;              ///< It is an array of arrays.
  std::vector<SourceSpan> indices;    ///< Each chooses an element by itself.
  std::optional<Refusal> refusal;     ///< Why neither its pitch nor its indices can be rewritten.
  std::optional<Refusal> index_refusal;
  std::optional<SourceSpan> first_function;  ///< The first token of the first declaration that has any of its uses.
  std::optional<TensorLayout> tensor;
  Reach reach;
};

/// An access in the source.
struct TileUse {
  std::size_t tile = 0;
  std::set<std::size_t> pitches;
  std::vector<Location> places;  ///< Its own, and those of the calls that lead to it.
  bool is_of_wmma = false;
};

struct TileMap {
  std::vector<Tile> tiles;  ///< The first is the array itself.
  std::vector<Pitch> pitches;
  std::vector<Knob> knobs;
  std::vector<TileUse> uses;
  std::vector<SizeText> launch_sizes;  ///< What the launches give a dynamic array. Empty unless all can be edited.

  /// The use that stands nearest to an access. Null if none is on any of its lines.
  const TileUse* use_at(const Location& location, const CallChain& calls) const;

  /// The symbols of all the kernels that an edit may bear on.
  std::set<std::string> kernels_reached() const;
};

}  // namespace lds
