#include "analyzer/frontend/host/launch_alternatives.h"

namespace lds {
namespace {

constexpr std::size_t kMostAlternatives = 16;

/// Null unless a kernel's analysis can use the leaf.
HostTerm if_known(HostTerm leaf) {
  const auto* address = term_as<HostAddress>(leaf);
  const bool is_displaced = address != nullptr && address->offset.value_or(0) != 0;
  return is_displaced || term_as<std::int64_t>(leaf) != nullptr || term_as<double>(leaf) != nullptr ? leaf : nullptr;
}

}  // namespace

std::vector<HostLaunch> LaunchAlternatives::list(const LaunchTerms& terms, HostTerm path) {
  std::vector<HostTerm> regions = {path};
  const auto cut_by = [&](const HostValue& value) {
    for (const HostValue::Cell& cell : value.cells()) cut(regions, math_.resolve(cell.term, path));
  };
  cut_by(terms.block);
  cut_by(terms.cluster);
  llvm::for_each(terms.arguments, cut_by);
  cut_by(terms.grid);

  std::vector<HostLaunch> launches;
  for (const HostTerm region : regions) {
    HostLaunch launch{.grid = known_in(region, terms.grid).integers, .block = known_in(region, terms.block).integers};
    for (const HostValue& argument : terms.arguments) launch.arguments.push_back(known_in(region, argument));
    const std::optional<Dim3> cluster = complete(axes_of(known_in(region, terms.cluster).integers));
    if (cluster && volume(*cluster) > 0) launch.cluster = cluster;
    if (const KnownIntegers bytes = known_in(region, terms.shared_bytes).integers; !bytes.empty())
      launch.shared_bytes = bytes.begin()->second;
    launches.push_back(std::move(launch));
  }
  return launches;
}

void LaunchAlternatives::cut(std::vector<HostTerm>& regions, HostTerm scalar) {
  const HostTerm known = pool_.transform(scalar, if_known);
  if (term_as<HostChoice>(known) == nullptr) return;
  std::vector<HostTerm> parts;
  for (const HostTerm region : regions) {
    for (const HostTerm leaf : leaves_of(known)) {
      const HostTerm part = pool_.both(region, pool_.where(known, [&](HostTerm other) { return other == leaf; }));
      if (tests_.is_feasible(part)) parts.push_back(part);
      if (parts.size() > kMostAlternatives) return;
    }
  }
  if (!parts.empty()) regions = std::move(parts);
}

/// Null unless the scalar has one known value throughout the region.
HostTerm LaunchAlternatives::value_in(HostTerm region, HostTerm scalar) {
  scalar = math_.resolve(scalar, region);
  if (term_as<HostChoice>(scalar) == nullptr) return if_known(scalar);
  std::vector<HostTerm> leaves = leaves_of(scalar);
  std::erase_if(leaves, [&](HostTerm leaf) {
    return !tests_.is_feasible(pool_.both(region, pool_.where(scalar, [&](HostTerm other) { return other == leaf; })));
  });
  return leaves.size() == 1 ? if_known(leaves.front()) : nullptr;
}

HostArgument LaunchAlternatives::known_in(HostTerm region, const HostValue& value) {
  HostArgument known;
  for (const auto& [bytes, scalar] : value.cells()) {
    const HostTerm leaf = value_in(region, scalar);
    if (const auto* whole = term_as<std::int64_t>(leaf)) known.integers[bytes.begin] = *whole;
    if (const auto* real = term_as<double>(leaf)) known.reals[bytes.begin] = *real;
    if (const auto* address = term_as<HostAddress>(leaf)) known.displacements[bytes.begin] = *address->offset;
  }
  return known;
}

}  // namespace lds
