#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lds {

/// One instance of an array in shared memory.
struct ArrayShape {
  std::int64_t element_bytes = 4;
  std::vector<std::int64_t> extents;  ///< Outermost first. The first is 0 if the launch sets it.
  std::int64_t padding = 0;           ///< Elements at the end of each row that nothing is found to touch.
  bool has_fields = false;

  bool is_flat() const { return extents.size() == 1; }
  std::int64_t row() const { return extents.back(); }
  std::int64_t elements() const;
  bool operator==(const ArrayShape&) const = default;
};

/// `(index >> shift) & mask`, of the last index or of the one before it. A negative shift is to the left.
struct XorTerm {
  bool of_row = false;
  int shift = 0;
  std::int64_t mask = 0;

  bool operator==(const XorTerm&) const = default;
};

/// Another way to place an array's elements. It is put in terms of indices, so it applies to every instance.
struct Layout {
  /// From the simplest edit to the largest.
  enum class Kind : std::uint8_t { padded_rows, padded_runs, swizzled, split_fields };

  Kind kind = Kind::padded_rows;
  std::int64_t pad = 0;        ///< Elements after each row or run.
  std::int64_t run = 0;        ///< The elements from pad to pad, within a row or a flat array.
  std::vector<XorTerm> terms;  ///< XORed into the last index. Each takes its bits from higher ones, so nothing is lost.
  bool drops_padding = false;  ///< The swizzle takes the place of ArrayShape::padding.

  /// A swizzle keeps elements within aligned runs of this many, so a row must be a multiple of it.
  std::int64_t swizzle_span() const;

  bool changes_indices() const { return kind != Kind::padded_rows; }
  bool operator==(const Layout&) const = default;
};

/// Where the byte at `offset` lies in the new layout.
std::int64_t offset_in(const Layout& layout, const ArrayShape& shape, std::int64_t offset);

/// By how much the array grows. It may be negative.
std::int64_t extra_bytes(const Layout& layout, const ArrayShape& shape);

/// Whether it gives each element a place of its own, and keeps each aligned run of `bytes` whole and aligned.
bool suits(const Layout& layout, const ArrayShape& shape, std::int64_t bytes);

/// What follows the last index to make the new one, such as " ^ (row & 14)". `row` and `column` need no brackets. With
/// `fixed_shape`, a mask is left out if it changes no index of an array of that shape.
std::string index_suffix(const Layout& layout, const std::string& row, const std::string& column,
                         const ArrayShape* fixed_shape = nullptr);

/// The three arguments of CuTe's `Swizzle`: it XORs `bits` bits, from bit `base` on, with those `shift` places higher.
struct CuteSwizzle {
  int bits = 0;
  int base = 0;
  int shift = 0;

  /// The layout must be one that `layout` gives.
  static CuteSwizzle of(const Layout& layout);

  Layout layout() const;
  std::string arguments() const;
};

/// Such as "pad each row by 1".
std::string describe(const Layout& layout, const ArrayShape& shape);

}  // namespace lds
