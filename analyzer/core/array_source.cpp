#include "analyzer/core/array_source.h"

#include <algorithm>

namespace lds {

void ArraySource::add_subscript(const Subscript& subscript) {
  Subscript& known = subscripts.try_emplace(subscript.span.start, subscript).first->second;
  for (std::size_t i = 0; i < std::min(known.indices.size(), subscript.indices.size()); ++i) {
    known.indices[i].is_pure &= subscript.indices[i].is_pure;
    known.indices[i].is_repeatable &= subscript.indices[i].is_repeatable;
  }
}

void ArraySource::join(const ArraySource& other) {
  for (const auto& [start, subscript] : other.subscripts) add_subscript(subscript);
  mentions.insert(other.mentions.begin(), other.mentions.end());
  understood.insert(other.understood.begin(), other.understood.end());
  whole_bytes = std::max(whole_bytes, other.whole_bytes);
  element_lines.insert(other.element_lines.begin(), other.element_lines.end());
  first_row_line = std::max(first_row_line, other.first_row_line);
  standard = std::min(standard, other.standard);
  if (!refusal) refusal = other.refusal;
  if (!index_refusal) index_refusal = other.index_refusal;
}

}  // namespace lds
