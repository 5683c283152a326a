#include "validate/read/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

#include "support/input_error.h"
#include "support/text.h"

namespace lds::validate {
namespace {

constexpr std::size_t kLongestNumber = 64;

/// Digits, with the points and commas between them, and the power of ten that follows.
struct Numeral {
  std::string digits;
  std::optional<int> exponent;
};

std::optional<Numeral> numeral_in(std::string_view cell) {
  // ncu follows a sum with the number or the values of its parts, in brackets.
  std::string text(trimmed(cell.substr(0, cell.find_first_of("({"))));
  if (text.size() > kLongestNumber || text.find_first_of("0123456789") == std::string::npos) return std::nullopt;
  static const std::regex kGap("([0-9])(?: |'|\xE2\x80\xAF|\xE2\x80\x99|\xA0)(?=[0-9]{3})");
  static const std::regex kNumeral("\\+?([0-9]+(?:[.,][0-9]+)*)(?:[eE]([+-]?[0-9]{1,2}))?");
  text = std::regex_replace(text, kGap, "$1");
  std::smatch parts;
  if (!std::regex_match(text, parts, kNumeral)) return std::nullopt;
  return Numeral{parts.str(1), parts[2].matched ? std::optional(std::stoi(parts.str(2))) : std::nullopt};
}

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// The decimal mark, if the numeral alone settles it. "1,234" and "1.234" do not.
std::optional<char> evident_mark(const Numeral& numeral) {
  const std::string& digits = numeral.digits;
  const std::size_t last = digits.find_last_of(".,");
  if (last == std::string::npos) return std::nullopt;
  if (digits.find(digits[last]) != last) return other_mark(digits[last]);
  const bool may_group = digits.find_first_of(".,") == last && last <= 3 && digits.size() == last + 4 &&
                         digits[0] != '0' && !numeral.exponent;
  return may_group ? std::nullopt : std::optional(digits[last]);
}

/// None if the groups are not of three digits.
std::optional<CounterValue> value_of(const Numeral& numeral, char decimal_mark, double scale) {
  const std::size_t mark = std::min(numeral.digits.find(decimal_mark), numeral.digits.size());
  const std::vector<std::string> groups = split(numeral.digits.substr(0, mark), other_mark(decimal_mark));
  const std::string fraction = numeral.digits.substr(std::min(mark + 1, numeral.digits.size()));
  std::string digits = groups[0];
  for (auto group = groups.begin() + 1; group != groups.end(); ++group) {
    // India groups by two before the last three.
    if (group->size() != 3 && (group->size() != 2 || group + 1 == groups.end())) return std::nullopt;
    digits += *group;
  }
  if (fraction.find_first_of(".,") != std::string::npos) return std::nullopt;
  const long double last_place = std::pow(10.0L, numeral.exponent.value_or(0) - std::ssize(fraction)) * scale;
  const auto value = static_cast<double>(std::stold(digits + fraction) * last_place);
  const bool is_rounded = last_place > 1.5 && (value != 0 || !fraction.empty());
  return CounterValue{value, is_rounded ? static_cast<double>(last_place / 2) : 0};
}

/// For ncu's "Kbyte" or "Msector".
double scale_of(std::string_view unit) {
  if (unit.empty()) return 1;
  const std::size_t thousands = std::string_view("KMGT").find(unit[0] == 'k' ? 'K' : unit[0]);
  return thousands == std::string_view::npos ? 1 : std::pow(1000.0, thousands + 1);
}

}  // namespace

NumberReader::NumberReader(const Table& table) : table_(table) {
  constexpr std::size_t kRowsAsked = 200;
  // A version such as 9.0 keeps its point in any locale, so numerals with several marks have the first say.
  std::array<int, 2> for_point{};
  for (std::size_t i = 0; i < std::min(table.rows.size(), kRowsAsked); ++i) {
    for (const std::string& cell : table.rows[i].cells) {
      const auto marks = std::ranges::count(cell, '.') + std::ranges::count(cell, ',');
      const std::optional<Numeral> numeral = marks != 0 ? numeral_in(cell) : std::nullopt;
      const std::optional<char> mark = numeral ? evident_mark(*numeral) : std::nullopt;
      if (mark && value_of(*numeral, *mark, 1)) for_point[marks > 1 ? 0 : 1] += *mark == '.' ? 1 : -1;
    }
  }
  const int votes = for_point[0] != 0 ? for_point[0] : for_point[1];
  if (votes != 0 || table.delimiter == ',') decimal_mark_ = votes < 0 ? ',' : '.';
}

std::optional<CounterValue> NumberReader::reading(const TableRow& row, std::size_t column, bool is_whole,
                                                  std::string_view unit) const {
  const std::string_view cell = row.at(column);
  if (cell.empty() || cell == "-" || contains(lower_case(cell), "n/a") || lower_case(cell) == "nan")
    return std::nullopt;
  const auto fault = [&](std::string_view problem) {
    return InputError("{}:{}: '{}' in column {} {}", table_.file, row.line, cell, column + 1, problem);
  };
  const std::optional<Numeral> numeral = numeral_in(cell);
  if (!numeral) throw fault("is not a counter's value");

  const double scale = scale_of(unit);
  const std::size_t separator = numeral->digits.find_first_of(".,");
  char mark = evident_mark(*numeral).value_or(separator == std::string::npos ? '.' : 0);
  // A count has no fraction.
  if (mark == 0 && is_whole && scale == 1 && !numeral->digits.ends_with("000"))
    mark = other_mark(numeral->digits[separator]);
  if (mark == 0) mark = decimal_mark_;
  if (mark == 0) throw fault("may have a decimal mark or a thousands separator; save the file without separators");

  std::optional<CounterValue> reading = value_of(*numeral, mark, scale);
  if (!reading) throw fault("is not a counter's value");
  if (!is_whole) return reading;
  if (std::abs(reading->value - std::round(reading->value)) > 1e-3 && scale == 1) throw fault("is not a whole number");
  return CounterValue{std::round(reading->value), reading->slack};
}

std::optional<std::int64_t> NumberReader::size(const TableRow& row, std::optional<std::size_t> column) const {
  if (!column) return std::nullopt;
  const std::optional<CounterValue> found = reading(row, *column, true);
  if (!found || found->slack != 0 || found->value < 1 || found->value > 0x1p53) {
    throw InputError("{}:{}: '{}' in column {} is not an exact size; save the file with all its digits", table_.file,
                     row.line, row.at(column), *column + 1);
  }
  return static_cast<std::int64_t>(found->value);
}

}  // namespace lds::validate
