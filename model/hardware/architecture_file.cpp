#include "model/hardware/architecture_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <bit>
#include <initializer_list>
#include <set>
#include <span>

#include "support/input_error.h"
#include "support/yaml_fields.h"

namespace lds {
namespace {

using namespace yaml;

/// Format 2 only adds operations and the key `served_by`, so one reader serves both.
constexpr unsigned kFormatVersion = 2;

unsigned power_of_two(const YAML::Node& node, unsigned least, unsigned most) {
  const unsigned value = number_of(node, least, most);
  if (!std::has_single_bit(value)) reject(node, fmt::format("expected a power of two, found {}", value));
  return value;
}

Evidence evidence_of(const YAML::Node& map) {
  return {choice_of<EvidenceLevel>(required(map, "evidence"), kEvidenceNames), text_of(required(map, "source"))};
}

std::vector<LaneMask> groups_of(const YAML::Node& node) {
  std::vector<LaneMask> pattern;
  LaneMask covered = 0;
  for (const YAML::Node& item : items_of(node)) {
    const std::optional<LaneMask> group = parse_lanes(item.Scalar());
    if (!group) reject(item, fmt::format("expected lanes below 64 such as \"0-3, 20-23\", found '{}'", item.Scalar()));
    if ((*group & covered) != 0)
      reject(item, fmt::format("lanes {} are in two groups", format_lanes(*group & covered)));
    covered |= *group;
    pattern.push_back(*group);
  }
  const unsigned period = std::popcount(covered);
  if (covered != first_lanes(period) || !std::has_single_bit(period)) {
    reject(node, fmt::format("the groups must cover lanes 0 to N-1, N a power of two; these cover {}",
                             format_lanes(covered)));
  }
  std::vector<LaneMask> groups;
  for (unsigned start = 0; start < kMaxLanes; start += period) {
    for (const LaneMask group : pattern) groups.push_back(group << start);
  }
  return groups;
}

BankRule rule_of(const YAML::Node& node) {
  BankRule rule{.groups = groups_of(required(node, "groups")), .evidence = evidence_of(node)};
  if (node["banks"]) rule.banks = power_of_two(node["banks"], 4, kMaxBanks);
  if (node["passes"]) rule.passes = number_of(node["passes"], 1, 64);
  if (node["broadcasts"] && !YAML::convert<bool>::decode(node["broadcasts"], rule.broadcasts)) {
    reject(node["broadcasts"], "expected true or false");
  }
  for (const YAML::Node& distance : items_of(node["pairing"])) rule.pairing.push_back(number_of(distance, 1, 31));
  if (node["served_by"]) rule.served_by = choice_of<ServedBy>(node["served_by"], kServedByNames);
  return rule;
}

bool can_serve(ServedBy way, Operation operation, unsigned bytes) {
  switch (way) {
    case ServedBy::banks: return true;
    case ServedBy::both_banks: return InstructionShape{operation}.kind() == AccessKind::async_copy;
    case ServedBy::sectors: return operation == Operation::bypass_copy && bytes == kPieceBytes;
    case ServedBy::bank_rounds:
    case ServedBy::word_rounds: break;
  }
  return operation == Operation::atomic_loop;
}

void read_rules(const YAML::Node& list, Architecture& architecture) {
  std::set<std::pair<Operation, unsigned>> seen;
  for (const YAML::Node& node : items_of(list)) {
    expect_keys(node, {"operations", "bytes", "groups", "banks", "broadcasts", "passes", "pairing", "served_by",
                       "evidence", "source"});
    const BankRule rule = rule_of(node);
    for (const YAML::Node& operation : items_of(required(node, "operations"))) {
      for (const YAML::Node& bytes : items_of(required(node, "bytes"))) {
        const std::pair key(choice_of<Operation>(operation, kOperationNames), number_of(bytes, 1, 16));
        if (key.second != 12 && !std::has_single_bit(key.second)) reject(bytes, "expected 1, 2, 4, 8, 12 or 16 bytes");
        if (!seen.insert(key).second) {
          reject(node, fmt::format("a second rule for a {} of {} bytes", name_of(key.first), key.second));
        }
        if (!can_serve(rule.served_by, key.first, key.second)) {
          reject(node["served_by"], fmt::format("a {} of {} bytes cannot be served by {}", name_of(key.first),
                                                key.second, text_of(node["served_by"])));
        }
        architecture.rules[key] = rule;
      }
    }
  }
}

template <class ReadNumber>
void read_fact(const YAML::Node& node, Fact& fact, ReadNumber read_number) {
  if (!node) return;
  expect_keys(node, {"value", "evidence", "source"});
  fact = {read_number(required(node, "value")), evidence_of(node)};
}

Gpu gpu_of(const YAML::Node& node) {
  expect_keys(node, {"name", "compute_units", "clock_mhz", "memory_gb_per_s", "cache_mib", "source"});
  constexpr unsigned kMost = 1'000'000;
  return {text_of(required(node, "name")),
          number_of(required(node, "compute_units"), 1, kMost),
          number_of(required(node, "clock_mhz"), 1, kMost),
          number_of(required(node, "memory_gb_per_s"), 1, kMost),
          number_of(required(node, "cache_mib"), 0, kMost),
          text_of(required(node, "source"))};
}

OccupancyLimits occupancy_of(const YAML::Node& node) {
  expect_keys(node, {"shared_bytes", "granule", "reserved_bytes", "waves", "blocks", "registers", "source"});
  constexpr unsigned kMost = 1U << 24;
  return {number_of(required(node, "shared_bytes"), 1, kMost),
          number_of(required(node, "granule"), 1, kMost),
          node["reserved_bytes"] ? number_of(node["reserved_bytes"], 0, kMost) : 0,
          number_of(required(node, "waves"), 1, kMost),
          number_of(required(node, "blocks"), 1, kMost),
          text_of(required(node, "source")),
          node["registers"] ? number_of(node["registers"], 1, kMost) : 0};
}

Architecture inherited_by(const YAML::Node& root, const BaseLookup& find_base) {
  const YAML::Node base = root["based_on"];
  if (!base) {
    for (const char* key : {"vendor", "compile_as", "wave_size", "idle_group_cycles", "sector_bytes", "rules"}) {
      required(root, key);
    }
    return {};
  }
  try {
    Architecture architecture = find_base(text_of(base));
    architecture.hand_down();
    return architecture;
  } catch (const InputError& error) {
    reject(base, error.what());
  }
}

Architecture architecture_of(const YAML::Node& root, const BaseLookup& find_base) {
  // The version comes first: a later format may have keys that this one lacks.
  if (root.IsMap() && number_of(required(root, "format"), 1, 999) > kFormatVersion) {
    reject(root["format"], fmt::format("this release reads formats up to {}", kFormatVersion));
  }
  expect_keys(root, {"format", "name", "description", "based_on", "vendor", "compile_as", "relatives", "wave_size",
                     "max_block_threads", "max_static_shared_bytes", "idle_group_cycles", "sector_bytes", "rules",
                     "residency", "gpus"});
  Architecture architecture = inherited_by(root, find_base);
  architecture.name = text_of(required(root, "name"));
  architecture.description = root["description"] ? text_of(root["description"]) : "";
  constexpr std::array<std::string_view, 2> kVendors = {"amd", "nvidia"};
  if (root["vendor"]) architecture.vendor = choice_of<Vendor>(root["vendor"], kVendors);
  if (root["compile_as"]) architecture.compile_as = text_of(root["compile_as"]);
  if (root["wave_size"]) architecture.wave_size = power_of_two(root["wave_size"], 32, kMaxLanes);
  if (root["max_block_threads"]) architecture.max_block_threads = number_of(root["max_block_threads"], 32, 1024);
  if (const YAML::Node bytes = root["max_static_shared_bytes"])
    architecture.max_static_shared_bytes = number_of(bytes, 1, 1U << 24);
  if (!architecture.compile_as.starts_with(architecture.vendor == Vendor::amd ? "gfx" : "sm_")) {
    reject(root["compile_as"] ? root["compile_as"] : root["vendor"],
           fmt::format("'{}' is no processor of this vendor", architecture.compile_as));
  }
  for (const YAML::Node& chip : items_of(root["relatives"])) architecture.relatives.push_back(text_of(chip));
  read_fact(root["idle_group_cycles"], architecture.idle_group_cycles,
            [](const YAML::Node& value) { return number_of(value, 0, 1); });
  read_fact(root["sector_bytes"], architecture.sector_bytes,
            [](const YAML::Node& value) { return power_of_two(value, 16, 256); });
  read_rules(root["rules"], architecture);
  if (root["residency"]) architecture.occupancy = occupancy_of(root["residency"]);
  for (const YAML::Node& gpu : items_of(root["gpus"])) architecture.gpus.push_back(gpu_of(gpu));
  return architecture;
}

}  // namespace

Architecture parse_architecture(const std::string& yaml, const std::string& file, const BaseLookup& find_base) {
  try {
    return architecture_of(YAML::Load(yaml), find_base);
  } catch (const YAML::Exception& error) {
    throw InputError("{}:{}: {}", file, std::max(error.mark.line, 0) + 1, error.msg);
  }
}

}  // namespace lds
