#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/hardware/launch_shape.h"
#include "model/prediction/assumption.h"
#include "model/prediction/location.h"

namespace lds {

/// The attribute in the IR of a function that another file defines, and that may therefore use shared memory unseen.
inline constexpr std::string_view kDefinedElsewhere = "lds-defined-elsewhere";

/// A scalar that a kernel receives: an argument, or a field of one.
struct Parameter {
  enum class Type : std::uint8_t { signed_integer, unsigned_integer, floating, bfloat16, pointer };

  std::string name;  ///< "n", or "shape.rows".
  unsigned argument = 0;
  unsigned offset = 0;  ///< In bytes, within the argument.
  unsigned bytes = 0;
  Type type = Type::signed_integer;

  /// Compiled code does not name its arguments.
  bool goes_by_position() const { return !name.empty() && name.front() >= '0' && name.front() <= '9'; }

  bool is_integer() const { return type == Type::signed_integer || type == Type::unsigned_integer; }

  /// Whether all the bytes of `other` are among its own.
  bool covers(const Parameter& other) const {
    return argument == other.argument && offset <= other.offset && other.offset + other.bytes <= offset + bytes;
  }

  /// The value that it has if it holds the lowest bytes of `bits`.
  std::int64_t value_in(std::int64_t bits) const {
    const unsigned unused = 64 - (8 * bytes);
    const std::uint64_t top = static_cast<std::uint64_t>(bits) << unused;
    return type == Type::unsigned_integer ? static_cast<std::int64_t>(top >> unused)
                                          : static_cast<std::int64_t>(top) >> unused;
  }
};

/// A block or grid of which some axes may be known only at run time.
using PartialDim3 = std::array<std::optional<std::int64_t>, 3>;

inline std::optional<Dim3> complete(const PartialDim3& size) {
  const auto& [x, y, z] = size;
  return x && y && z ? std::optional(Dim3{*x, *y, *z}) : std::nullopt;
}

inline PartialDim3 partial(const Dim3& size) { return {size[0], size[1], size[2]}; }

/// What the user says of a launch.
struct LaunchValues {
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  std::map<std::string, std::string> arguments;
};

/// A launch from a comment or the config. It fills in what the code leaves open.
struct LaunchHint {
  std::string kernel;              ///< Empty for a comment, whose place tells.
  std::string template_arguments;  ///< With their brackets. Empty for every instance.
  LaunchValues values;
  Location location;
};

/// The integers of a host's object that are known, by their offset in bytes.
using KnownIntegers = std::map<std::int64_t, std::int64_t>;

/// A launch of a kernel, or a call of a function, that another file defines.
struct ExternalCall {
  std::string callee;  ///< With its namespaces and template arguments.
  Location location;
  bool is_launch = false;
  KnownIntegers grid;
  KnownIntegers block;
  std::vector<KnownIntegers> arguments;
  std::optional<Dim3> cluster;
};

/// What is known of one launch. The maps are keyed by the index into Kernel::parameters.
struct Launch {
  std::optional<Location> location;
  PartialDim3 grid;
  PartialDim3 block;
  std::map<unsigned, std::int64_t> values;         ///< Floats as their bits.
  std::map<unsigned, std::int64_t> displacements;  ///< Of pointers that do not point at the start of an allocation.
  /// The blocks of a cluster. It is 1x1x1 for a launch that has no clusters, and unset if that is not known.
  std::optional<Dim3> cluster;
  std::optional<std::int64_t> shared_bytes;  ///< The dynamic shared memory that it asks for.

  bool operator==(const Launch&) const = default;

  bool same_work_as(const Launch& other) const {
    return grid == other.grid && block == other.block && values == other.values &&
           displacements == other.displacements && cluster == other.cluster;
  }
};

struct Kernel {
  std::string name;    ///< With its namespaces and template arguments.
  std::string symbol;  ///< Its name in the IR.
  Location location;
  std::vector<Parameter> parameters;        ///< They do not overlap.
  std::optional<std::int64_t> max_threads;  ///< From its launch bounds.
  std::vector<Launch> launches;
  std::vector<LaunchHint> hints;
  std::vector<Assumption> assumptions;  ///< That the parse made.
  /// All that the user may set, once for each of its names. Each covers one parameter or, in a union, several.
  std::vector<Parameter> named_values;
  std::optional<Dim3> cluster;  ///< From its `__cluster_dims__`, which holds for every launch.
};

}  // namespace lds
