#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lds {

/// "16,777,216".
std::string grouped(double whole_number);

/// "1 launch", "2 launches". The plural ends in s unless it is given.
std::string counted(std::size_t count, std::string_view one, std::string_view many = "");

/// The one of `words` that `written` may be a slip for.
std::optional<std::string_view> nearest_word(std::string_view written, std::span<const std::string_view> words);

/// A kernel's name, cut to what fits a line. Those of template libraries run to pages.
std::string shortened(const std::string& name);

/// With a question mark for each character that could drive a terminal. Line breaks stay.
std::string printable(std::string text);

/// The same, and it cannot pass for several lines.
std::string printable_line(std::string text);

/// How many letters some UTF-8 has.
std::size_t letters_in(std::string_view text);

/// For HTML and SVG, in text and in quoted attributes.
std::string escape_markup(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string without_blanks(std::string text);
std::string lower_case(std::string_view text);
bool contains(std::string_view text, std::string_view part);
std::vector<std::string> split(std::string_view text, char separator);

/// A share of a whole, such as "94%" or "under 1%".
std::string percentage(double share);

/// Such as "a, b and c", or past `most` of them, "a, b and 7 more".
std::string list_in_words(const std::vector<std::string>& items, std::size_t most = SIZE_MAX);

}  // namespace lds
