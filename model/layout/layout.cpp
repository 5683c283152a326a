#include "model/layout/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <functional>
#include <numeric>

#include "model/hardware/architecture.h"
#include "support/text.h"

namespace lds {
namespace {

/// Sizes are mostly powers of two, and a search spends a third of its time dividing if that is not used.
std::lldiv_t divide(std::int64_t number, std::int64_t size) {
  const auto bits = static_cast<std::uint64_t>(size);
  if (number >= 0 && std::has_single_bit(bits)) return {number >> std::countr_zero(bits), number & (size - 1)};
  return {number / size, number % size};
}

std::int64_t new_row(const Layout& layout, const ArrayShape& shape) {
  if (layout.kind == Layout::Kind::padded_rows) return shape.row() + layout.pad;
  if (layout.run != 0) return shape.row() + (divide(shape.row(), layout.run).quot * layout.pad);
  return shape.row() - (layout.drops_padding ? shape.padding : 0);
}

std::int64_t new_column(const Layout& layout, std::int64_t row, std::int64_t column) {
  std::int64_t result = column + (layout.run != 0 ? divide(column, layout.run).quot * layout.pad : 0);
  for (const auto& [of_row, shift, mask] : layout.terms) {
    const std::int64_t source = of_row ? row : column;
    result ^= (shift >= 0 ? source >> shift : source << -shift) & mask;
  }
  return result;
}

bool needs_mask(const XorTerm& term, const ArrayShape& shape) {
  const std::int64_t extent = term.of_row ? shape.extents.end()[-2] : shape.row();
  const auto possible = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(extent))) - 1;
  return extent == 0 || ((term.shift >= 0 ? possible >> term.shift : possible << -term.shift) & ~term.mask) != 0;
}

}  // namespace

std::int64_t ArrayShape::elements() const {
  return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies());
}

std::int64_t Layout::swizzle_span() const {
  std::uint64_t bits = 0;
  for (const XorTerm& term : terms) bits |= term.mask;
  return std::int64_t{1} << std::bit_width(bits);
}

std::int64_t offset_in(const Layout& layout, const ArrayShape& shape, std::int64_t offset) {
  const auto [index, within] = divide(offset, shape.element_bytes);
  if (layout.kind == Layout::Kind::split_fields) {
    constexpr std::int64_t kRoomForAny = 1 << 16;
    const std::int64_t each = shape.elements() != 0 ? shape.elements() : kRoomForAny;
    return (((within / kBankBytes * each) + index) * kBankBytes) + (within % kBankBytes);
  }
  std::int64_t moved = 0;
  if (shape.is_flat()) {
    moved = new_column(layout, 0, index);
  } else {
    const auto [rows_before, column] = divide(index, shape.row());
    const std::int64_t rows = shape.extents.end()[-2];
    moved = (rows_before * new_row(layout, shape)) +
            new_column(layout, rows != 0 ? divide(rows_before, rows).rem : rows_before, column);
  }
  return (moved * shape.element_bytes) + within;
}

std::int64_t extra_bytes(const Layout& layout, const ArrayShape& shape) {
  if (shape.elements() == 0) return 0;
  return shape.elements() / shape.row() * (new_row(layout, shape) - shape.row()) * shape.element_bytes;
}

bool suits(const Layout& layout, const ArrayShape& shape, std::int64_t bytes) {
  if (layout.kind == Layout::Kind::split_fields) return shape.element_bytes % kBankBytes == 0;
  if (layout.kind == Layout::Kind::swizzled && new_row(layout, shape) % layout.swizzle_span() != 0) return false;
  const auto is_whole = [&](std::int64_t elements) { return elements * shape.element_bytes % bytes == 0; };
  return is_whole(layout.pad) && is_whole(layout.run) &&
         (shape.is_flat() || (is_whole(shape.row()) && is_whole(new_row(layout, shape)))) &&
         std::ranges::all_of(layout.terms, [&](const XorTerm& term) { return is_whole(term.mask & -term.mask); });
}

std::string index_suffix(const Layout& layout, const std::string& row, const std::string& column,
                         const ArrayShape* fixed_shape) {
  if (layout.run != 0) {
    const auto run = static_cast<std::uint64_t>(layout.run);
    const std::string runs = std::has_single_bit(run) ? fmt::format("({} >> {})", column, std::countr_zero(run))
                                                      : fmt::format("{} / {}", column, run);
    return layout.pad == 1 ? " + " + runs : fmt::format(" + {} * {}", runs, layout.pad);
  }
  std::string suffix;
  for (const XorTerm& term : layout.terms) {
    std::string bits = term.of_row ? row : column;
    if (term.shift > 0) bits = fmt::format("({} >> {})", bits, term.shift);
    if (fixed_shape == nullptr || needs_mask(term, *fixed_shape))
      bits = fmt::format("({} & {})", bits, term.mask >> std::max(-term.shift, 0));
    suffix += term.shift < 0 ? fmt::format(" ^ ({} << {})", bits, -term.shift) : " ^ " + bits;
  }
  return suffix;
}

CuteSwizzle CuteSwizzle::of(const Layout& layout) {
  const auto mask = static_cast<std::uint64_t>(layout.terms.front().mask);
  return {std::popcount(mask), std::countr_zero(mask), layout.terms.front().shift};
}

Layout CuteSwizzle::layout() const {
  return {.kind = Layout::Kind::swizzled, .terms = {{false, shift, ((std::int64_t{1} << bits) - 1) << base}}};
}

std::string CuteSwizzle::arguments() const { return fmt::format("{}, {}, {}", bits, base, shift); }

std::string describe(const Layout& layout, const ArrayShape& shape) {
  std::string what = fmt::format("{}swizzle the {}", layout.drops_padding ? "drop the padding and " : "",
                                 shape.is_flat() ? "index" : "columns");
  switch (layout.kind) {
    case Layout::Kind::padded_rows:
      return fmt::format("{} each row by {}", layout.pad < 0 ? "shorten" : "pad", std::abs(layout.pad));
    case Layout::Kind::padded_runs:
      what = fmt::format("leave {} free after every {}", counted(layout.pad, "element"), layout.run);
      break;
    case Layout::Kind::split_fields: return "give each word of the struct an array of its own";
    case Layout::Kind::swizzled: break;
  }
  return shape.is_flat() ? fmt::format("{}: [i{}]", what, index_suffix(layout, "", "i"))
                         : fmt::format("{}: [row][col{}]", what, index_suffix(layout, "row", "col"));
}

}  // namespace lds
