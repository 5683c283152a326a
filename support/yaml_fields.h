#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the readers of users' YAML files share. All of it throws YAML::Exception, which carries the line.
namespace lds::yaml {

[[noreturn]] void reject(const YAML::Node& node, const std::string& message);

/// Each key must be one of these, stand once, and have a value, unless `may_be_empty`.
void expect_keys(const YAML::Node& map, std::span<const std::string_view> allowed, bool may_be_empty = false);

inline void expect_keys(const YAML::Node& map, std::initializer_list<std::string_view> allowed) {
  expect_keys(map, std::span(allowed));
}

YAML::Node required(const YAML::Node& map, const char* key);
std::string text_of(const YAML::Node& node);
unsigned number_of(const YAML::Node& node, unsigned least, unsigned most);

/// A single value stands for a list of one.
std::vector<YAML::Node> items_of(const YAML::Node& node);

template <class Enum>
Enum choice_of(const YAML::Node& node, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, node.Scalar());
  if (found == names.end())
    reject(node, fmt::format("expected one of {}, found '{}'", fmt::join(names, ", "), node.Scalar()));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace lds::yaml
