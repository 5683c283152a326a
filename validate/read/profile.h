#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/hardware/architecture.h"
#include "model/hardware/launch_shape.h"

namespace lds::validate {

/// A counter's value. If the file has rounded it, the true one lies within `slack` of it.
struct CounterValue {
  double value = 0;
  double slack = 0;

  CounterValue operator+(const CounterValue& other) const { return {value + other.value, slack + other.slack}; }
  CounterValue operator-(const CounterValue& other) const { return {value - other.value, slack + other.slack}; }
  bool operator==(const CounterValue&) const = default;
};

/// What a profiler's file tells of one launch. Each layout tells another part of the shape.
struct MeasuredLaunch {
  std::string id;  ///< The profiler's number for it.
  std::string name;
  Vendor vendor = Vendor::nvidia;
  std::string chip;  ///< Such as sm_90, or empty.
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<std::int64_t> blocks;
  std::optional<std::int64_t> threads;                        ///< In a block.
  std::map<std::string, CounterValue, std::less<>> counters;  ///< Those of counters.h.

  std::optional<CounterValue> counter(std::string_view counter_name) const {
    const auto found = counters.find(counter_name);
    return found != counters.end() ? std::optional(found->second) : std::nullopt;
  }
};

using Profile = std::vector<MeasuredLaunch>;

}  // namespace lds::validate
