#include "analyzer/frontend/host/host_value.h"

namespace lds {

HostValue HostValue::of(HostScalar scalar) {
  HostValue value;
  value.scalars_[0] = scalar;
  return value;
}

HostValue HostValue::from_integers(const KnownIntegers& integers) {
  HostValue value;
  value.scalars_.insert(integers.begin(), integers.end());
  return value;
}

KnownIntegers HostValue::integers() const {
  KnownIntegers known;
  for (const auto& [offset, scalar] : scalars_) {
    if (const auto* number = std::get_if<std::int64_t>(&scalar)) known[offset] = *number;
  }
  return known;
}

void HostValue::settle(SymbolicInt symbolic, std::optional<std::int64_t> number) {
  const HostScalar copy = symbolic;
  for (auto& [offset, scalar] : scalars_) {
    if (number && scalar == copy) scalar = *number;
  }
  std::erase_if(scalars_, [&](const auto& entry) { return entry.second == copy; });
}

HostValue HostValue::slice(std::int64_t offset, std::int64_t bytes) const {
  HostValue part;
  for (auto it = scalars_.lower_bound(offset); it != scalars_.end() && it->first < offset + bytes; ++it) {
    part.scalars_[it->first - offset] = it->second;
  }
  return part;
}

void HostValue::assign(std::int64_t offset, std::int64_t bytes, const HostValue& part) {
  scalars_.erase(scalars_.lower_bound(offset), scalars_.lower_bound(offset + bytes));
  for (const auto& [at, scalar] : part.scalars_) scalars_[offset + at] = scalar;
}

void HostValue::join(const HostValue& other) {
  std::erase_if(scalars_, [&](const auto& entry) {
    const auto found = other.scalars_.find(entry.first);
    return found == other.scalars_.end() || found->second != entry.second;
  });
}

void HostState::join(const HostState& other) {
  if (!other.reachable) return;
  if (!reachable) {
    *this = other;
    return;
  }
  escaped.insert(other.escaped.begin(), other.escaped.end());
  std::erase_if(variables, [&](const auto& entry) { return !other.variables.contains(entry.first); });
  for (auto& [variable, value] : variables) value.join(other.variables.at(variable));
}

}  // namespace lds
