#include "support/yaml_fields.h"

#include <charconv>
#include <set>

#include "support/text.h"

namespace lds::yaml {

void reject(const YAML::Node& node, const std::string& message) { throw YAML::Exception(node.Mark(), message); }

void expect_keys(const YAML::Node& map, std::span<const std::string_view> allowed, bool may_be_empty) {
  const auto listed = [&] { return fmt::format("{}", fmt::join(allowed, ", ")); };
  if (!map.IsMap()) reject(map, "expected a mapping with the keys " + listed());
  std::set<std::string> seen;
  for (const auto& entry : map) {
    const std::string& key = entry.first.Scalar();
    if (std::ranges::find(allowed, key) == allowed.end()) {
      const std::optional<std::string_view> meant = nearest_word(key, allowed);
      reject(entry.first, fmt::format("unknown key '{}'; {}the keys here are {}", key,
                                      meant ? fmt::format("did you mean '{}'? Else ", *meant) : "", listed()));
    }
    if (!seen.insert(key).second) reject(entry.first, fmt::format("'{}' is given twice", key));
    if (entry.second.IsNull() && !may_be_empty) reject(entry.first, fmt::format("'{}' has no value", key));
  }
}

YAML::Node required(const YAML::Node& map, const char* key) {
  if (!map[key]) reject(map, fmt::format("'{}' is missing", key));
  return map[key];
}

std::string text_of(const YAML::Node& node) {
  if (!node.IsScalar() || node.Scalar().empty()) reject(node, "expected some text");
  return node.Scalar();
}

unsigned number_of(const YAML::Node& node, unsigned least, unsigned most) {
  const std::string& text = node.Scalar();
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < least || value > most)
    reject(node, fmt::format("expected a whole number from {} to {}, found '{}'", least, most, text));
  return value;
}

std::vector<YAML::Node> items_of(const YAML::Node& node) {
  if (!node) return {};
  if (!node.IsSequence()) return {node};
  if (node.size() == 0) reject(node, "the list is empty");
  return {node.begin(), node.end()};
}

}  // namespace lds::yaml
