#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/core/refusal.h"
#include "model/layout/layout.h"
#include "model/prediction/array_id.h"
#include "model/prediction/location.h"

namespace lds {

/// A line and a column of the file as it is stored, whatever #line says. Unlike an offset, it is the same in a text
/// whose launches were mended.
using PhysicalLocation = std::pair<unsigned, unsigned>;

/// Some source text, which an edit checks before it relies on it.
struct SourceSpan {
  PhysicalLocation start;
  std::string text;
};

/// How tightly an expression holds together, from most to least.
enum class Precedence : std::uint8_t { operand, sum, looser };

/// One index of a Subscript.
struct Index {
  std::size_t begin = 0;  ///< In the span, without the blanks around it.
  std::size_t end = 0;
  Precedence precedence = Precedence::operand;
  bool is_pure = false;        ///< It changes nothing, so it may be evaluated in any order.
  bool is_repeatable = false;  ///< And it may be written twice.
};

/// `tile[row][col]`.
struct Subscript {
  SourceSpan span;
  std::vector<Index> indices;
};

/// The last extent of a declaration.
struct Extent {
  SourceSpan span;
  Precedence precedence = Precedence::operand;
  bool is_literal = false;           ///< No macro or template can make it anything else.
  std::size_t first_addend_end = 0;  ///< Where `TILE` ends in `TILE + PAD`. 0 if it is no such sum.
};

/// Where an array is declared. This is what the instances of a template share, also across files and architectures, and
/// so what one edit applies to.
struct ArrayDeclaration {
  std::string file;  ///< By real_path.
  unsigned line = 0;
  unsigned column = 0;
  std::string name;  ///< One use of a macro may declare several.

  auto operator<=>(const ArrayDeclaration&) const = default;
};

/// The declaration and the uses of an array in shared memory, over all its instances.
struct ArraySource {
  std::string name;
  std::string file;  ///< By real_path.
  Location location;
  Excerpt excerpt;
  Extent extent;
  std::optional<SourceSpan> statement;       ///< That declares it, if a helper can follow that.
  std::optional<SourceSpan> first_function;  ///< The first token of the first declaration that uses it.
  bool has_literal_extents = false;          ///< No macro or template can give it another shape.
  std::map<PhysicalLocation, Subscript> subscripts;
  std::set<PhysicalLocation> mentions;    ///< Of its name, wherever it is in scope.
  std::set<PhysicalLocation> understood;  ///< Those of them that compiled code accounts for.
  std::int64_t whole_bytes = 1;           ///< The widest vector that it is viewed as.
  std::set<unsigned> element_lines;       ///< Those that use it with no such view.
  unsigned first_row_line = 0;            ///< Of a use such as `tile[0][i]`, which may walk through all rows.
  bool is_generic = false;                ///< A template in a header, of which other files may have other instances.
  unsigned standard = 2017;               ///< The year of the oldest C++ that it is compiled as.
  std::optional<Refusal> refusal;         ///< Why no edit is safe.
  std::optional<Refusal> index_refusal;   ///< Why its subscripts cannot be rewritten.

  /// Keeps the first reason that is given.
  void refuse(const Refusal& why) {
    if (!refusal) refusal = why;
  }

  /// One subscript is met once for each instance of its template. An index is pure only if it is so in all of them.
  void add_subscript(const Subscript& subscript);

  /// Adds what another instance of the same declaration shows.
  void join(const ArraySource& other);
};

}  // namespace lds
