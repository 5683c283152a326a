#include "analyzer/fix/tile_edits.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <llvm/Support/Regex.h>
#include "model/hardware/instruction.h"
#include "support/text.h"

namespace lds {
namespace {

using enum Refusal::Kind;

/// Whether one pair of brackets is around the whole of it.
bool is_bracketed(llvm::StringRef text) {
  int depth = 0;
  const auto closes_first = [&](char c) {
    return (depth += static_cast<int>(c == '(') - static_cast<int>(c == ')')) == 0;
  };
  return text.starts_with('(') && llvm::find_if(text, closes_first) == text.end() - 1;
}

std::string bare(llvm::StringRef text) {
  return (is_bracketed(text) ? text.drop_front().drop_back().trim() : text).str();
}

bool is_spelt(const SizeText::Factor& factor, const std::string& text) {
  return without_blanks(bare(factor.span.text)) == without_blanks(text);
}

/// Whether a comment beside a knob says how its number is made up, as in `32  // CHUNK * 16`. That is to stay true.
bool is_explained(const Knob& knob, const EditableText& text) {
  static const llvm::Regex kFormula(R"(^;?[ \t]*//[ \t]*[A-Z][A-Z_0-9]+([ \t]*[*+/][ \t]*[A-Za-z_0-9()]+)*[ \t]*$)");
  const SourceSpan& span = knob.definition.span;
  return kFormula.match(text.text().substr(text.offset_of(span).value_or(0) + span.text.size()).take_until([](char c) {
    return c == '\r' || c == '\n';
  }));
}

/// The extent of the array that a tile lies in, if it is a flat one.
const SizeText* extent_around(const TileMap& map, std::size_t number) {
  const Tile& tile = map.tiles[number];
  if (tile.extent || tile.has_rows || !tile.parent) return tile.extent ? &*tile.extent : nullptr;
  return extent_around(map, *tile.parent);
}

class PitchWriter {
 public:
  PitchWriter(const TileMap& map, const Pitch& pitch, std::int64_t pad, const std::map<std::size_t, TilePlace>& places,
              const EditableText& text)
      : map_(map),
        pitch_(pitch),
        tile_(map.tiles[pitch.tile]),
        pad_(pad),
        places_(places),
        text_(text),
        edit_(text),
        rows_(llvm::divideCeilSigned(places.at(pitch.tile).end - places.at(pitch.tile).start, pitch.bytes)) {}

  WrittenEdit write() {
    if (tile_.refusal) edit_.refuse(*tile_.refusal);
    if (pitch_.occurrences.empty()) edit_.refuse({not_writable});
    const SizeText* extent = extent_around(map_, pitch_.tile);
    define_constant(pitch_.occurrences.size() + (extent != nullptr ? 1 : 0));
    for (const Pitch::Occurrence& at : pitch_.occurrences) edit_.replace(at.span, at.before + spelt_at(at) + at.after);
    if (extent != nullptr) grow(*extent);
    for (const auto& [number, place] : places_) {
      if (is_behind(number) && !is_moved(map_.tiles[number].parent)) move(map_.tiles[number]);
    }
    return edit_.finish();
  }

 private:
  /// One function gets a constant for the new pitch. Several share one for the padding, as each may have its own names.
  void define_constant(std::size_t uses) {
    const std::string& old = pitch_.phrase.span.text;
    const std::string comment =
        fmt::format("// To avoid bank conflicts, each row of '{}' is padded by {}.", tile_.name, pad_);
    if (uses > 1 && pitch_.first_statement) {
      name_ = text_.new_constant_name(tile_.name, "pitch", old);
      const std::string value = plus(text_, old, pitch_.phrase.precedence, pad_, /*folds=*/false);
      edit_.add(text_.lines_above(edit_.offset_of(*pitch_.first_statement),
                                  {comment, fmt::format("constexpr int {} = {};", name_, value)}));
    } else if (uses > 1 && tile_.first_function) {
      pad_name_ = text_.new_constant_name(tile_.name, "pad", old);
      edit_.add(text_.lines_above(edit_.offset_of(*tile_.first_function),
                                  {comment, fmt::format("constexpr int {} = {};", pad_name_, pad_), ""}));
    }
  }

  std::string padded(const std::string& old, bool is_factor) const {
    if (!name_.empty()) return name_;
    const Precedence precedence = pitch_.phrase.precedence;
    return enclosed(pad_name_.empty()
                        ? plus(text_, bare(old), precedence, pad_, /*folds=*/false)
                        : enclosed(bare(old), precedence == Precedence::looser) + text_.spelt(" + $c", "", pad_name_),
                    is_factor);
  }

  std::string spelt_at(const Pitch::Occurrence& at) const {
    return padded(at.before.empty() && at.after.empty() ? at.span.text : pitch_.phrase.span.text, at.is_factor);
  }

  bool is_behind(std::size_t number) const {
    return places_.contains(number) && places_.at(number).start > places_.at(pitch_.tile).start;
  }
  bool is_moved(const std::optional<std::size_t>& number) const {
    return number && (is_behind(*number) || is_moved(map_.tiles[*number].parent));
  }

  void move(const Tile& tile) {
    if (tile.start) {
      grow(*tile.start);
    } else if (!tile.extent && !tile.has_rows) {  // A field moves by itself.
      edit_.refuse({not_writable});
    }
  }

  void grow(const SizeText& size) {
    const std::int64_t bytes = rows_ * pitch_.bytes;
    const auto is_pitch = [&](const SizeText::Factor& factor) { return is_spelt(factor, pitch_.phrase.span.text); };
    auto factor = llvm::find_if(llvm::reverse(size.factors),
                                [&](const auto& each) { return is_pitch(each) && each.product_bytes == bytes; });
    if (factor == size.factors.rend()) factor = llvm::find_if(llvm::reverse(size.factors), is_pitch);
    const SourceSpan& whole = size.whole.span;
    const std::int64_t extra = rows_ * pad_ * pitch_.unit;
    if (size.whole.file != pitch_.phrase.file || extra % size.unit != 0) {
      edit_.refuse({size.whole.file != pitch_.phrase.file ? several_files : not_writable});
    } else if (factor != size.factors.rend()) {
      edit_.replace(factor->span, padded(factor->span.text, /*is_factor=*/true));
    } else if (size.factors.size() == 1 && size.factors.front().product_bytes == bytes && size.unit == pitch_.unit &&
               llvm::all_of(whole.text, llvm::isDigit)) {
      edit_.replace(whole,
                    text_.spelt("$r * $c", std::to_string(rows_), padded(pitch_.phrase.span.text, /*is_factor=*/true)));
    } else {
      edit_.replace(whole, plus(text_, whole.text, size.whole.precedence, extra / size.unit, /*folds=*/false));
    }
  }

  const TileMap& map_;
  const Pitch& pitch_;
  const Tile& tile_;
  std::int64_t pad_;
  const std::map<std::size_t, TilePlace>& places_;
  const EditableText& text_;
  EditBuilder edit_;
  std::int64_t rows_;
  std::string name_;
  std::string pad_name_;
};

}  // namespace

std::string stepped_definition(const Knob& knob, std::int64_t step, const EditableText& text) {
  const std::string& old = knob.definition.span.text;
  const std::string inner = bare(old);
  const bool is_loose = knob.definition.precedence == Precedence::looser ||
                        (inner != old && inner.find_first_of("<>&|^?") != std::string::npos);
  const std::string sum =
      plus(text, inner, is_loose ? Precedence::looser : Precedence::sum, step, /*folds=*/!is_explained(knob, text));
  const bool becomes_sum =
      knob.definition.precedence == Precedence::operand && sum.find_first_of("+-") != std::string::npos;
  return enclosed(sum, inner != old || (knob.is_macro && becomes_sum));
}

void set_knob(const Knob& knob, const std::string& definition, EditBuilder& edit) {
  edit.replace(knob.definition.span, definition);
  for (const SourceSpan& twin : knob.twins) edit.replace(twin, definition);
  edit.show(definition);
}

WrittenEdit write_pitch(const TileMap& map, const Pitch& pitch, std::int64_t pad,
                        const std::map<std::size_t, TilePlace>& places, const EditableText& text) {
  return PitchWriter(map, pitch, pad, places, text).write();
}

void replace_pitch(const TileMap& map, const Pitch& pitch, const std::string& expression, Precedence precedence,
                   EditBuilder& edit) {
  const std::string operand = enclosed(expression, precedence != Precedence::operand);
  if (map.tiles[pitch.tile].refusal) edit.refuse(*map.tiles[pitch.tile].refusal);
  if (pitch.occurrences.empty()) edit.refuse({not_writable});
  for (const Pitch::Occurrence& at : pitch.occurrences)
    edit.replace(at.span, at.before + (at.is_factor ? operand : expression) + at.after);
  const std::optional<SizeText>& extent = map.tiles[pitch.tile].extent;
  if (!extent || extent->whole.file != pitch.phrase.file || padded_factor_of(map, pitch) != nullptr) return;
  const auto factor =
      llvm::find_if(extent->factors, [&](const auto& each) { return is_spelt(each, pitch.phrase.span.text); });
  if (factor != extent->factors.end()) edit.replace(factor->span, operand);
}

const SizeText::Factor* padded_factor_of(const TileMap& map, const Pitch& pitch) {
  const SizeText* size = extent_around(map, pitch.tile);
  if (size == nullptr && !map.launch_sizes.empty()) size = &map.launch_sizes.front();
  if (size == nullptr) return nullptr;
  const auto found = llvm::find_if(size->factors, [&](const SizeText::Factor& factor) {
    return without_blanks(factor.span.text).starts_with("(" + without_blanks(pitch.phrase.span.text) + "+");
  });
  return found != size->factors.end() ? &*found : nullptr;
}

WrittenEdit write_tensor_swizzle(const TensorLayout& layout, const CuteSwizzle& swizzle, const EditableText& text) {
  if (!layout.definition) return {.refusal = Refusal{not_writable}};
  EditBuilder edit(text);
  const SourceSpan& span = layout.definition->span;
  if (layout.swizzle) {
    edit.replace(span, contains(span.text, " ") ? swizzle.arguments() : without_blanks(swizzle.arguments()));
  } else {
    edit.enclose(span,
                 fmt::format("{0}composition({0}Swizzle<{1}>{{}}, ", layout.needs_namespace ? "cute::" : "",
                             swizzle.arguments()),
                 ")");
  }
  return edit.finish();
}

std::int64_t grow_launches(const TileMap& map, std::int64_t given, std::int64_t needed, const ChangedFactor& factor,
                           const EditableText& text, EditBuilder& edit) {
  const auto scaled = static_cast<std::int64_t>(std::llround(static_cast<double>(given) * factor.ratio));
  // What is touched ends before the padding of the last row, which a person would count in.
  std::int64_t bytes = llvm::alignTo(needed, kLineBytes);
  for (const SizeText& size : map.launch_sizes) {
    const auto own = llvm::find_if(llvm::reverse(size.factors), [&](const auto& each) {
      return is_spelt(each, factor.before) && each.product_bytes == given;
    });
    if (own != size.factors.rend() && scaled >= needed) {
      edit.replace(own->span, factor.after);
      bytes = scaled;
    } else {
      edit.replace(size.whole.span, plus(text, size.whole.span.text, size.whole.precedence,
                                         llvm::alignTo(needed, kLineBytes) - given, /*folds=*/true));
    }
  }
  return bytes;
}

}  // namespace lds
