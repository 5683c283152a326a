#pragma once

#include <fmt/color.h>

#include <string>
#include <string_view>

#include "model/prediction/location.h"

namespace lds {

/// Gathers text for a terminal. Source text and paths cannot drive it.
class Printer {
 public:
  explicit Printer(bool in_colour) : in_colour_(in_colour) {}

  void line(const std::string& text);

  /// `level` is "note", "warning" or "error".
  void diagnostic(const Location& location, std::string_view level, const std::string& message);

  /// With the marked part underlined, and below that what is to replace it, if anything.
  void excerpt(unsigned number, const Excerpt& excerpt, const std::string& replacement = "");

  /// For lines of our own making only.
  void drawing(const std::string& text) { text_ += text + "\n"; }
  std::string styled(const std::string& text, fmt::text_style style) const;

  std::string take() { return std::move(text_); }

 private:
  bool in_colour_;
  std::string text_;
};

}  // namespace lds
