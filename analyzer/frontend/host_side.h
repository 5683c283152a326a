#pragma once

// The host's compiler does not define `__CUDA_ARCH__`, so its constants and launches may be others than those that the
// parse for the device shows. A file that may differ in this way is parsed once more, as that compiler sees it.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analyzer/core/file_links.h"
#include "analyzer/frontend/parse/parse_input.h"
#include "analyzer/frontend/parse/parse_losses.h"

namespace lds {

class ParsedFile;

/// A kernel as the host side shows it.
struct HostKernel {
  std::string name;
  Location location;
  std::size_t parameter_count = 0;
  std::vector<Launch> launches;
};

struct HostSide {
  ParseRecipe recipe;  ///< The recipe that it was read with.
  ParseLosses losses;
  std::vector<HostKernel> kernels;

  /// Those that differ from the launches which the kernels have now.
  HostLaunches launches_of(std::span<const Kernel> on_device) const;
};

/// How to parse the host side, going by the device side. None if nothing suggests that they differ.
std::optional<ParseRecipe> host_side_recipe(const ParsedFile& device);

/// The recipe that `host_side_recipe` is likely to give, going by the text alone. It lets the two parses run at the
/// same time.
std::optional<ParseRecipe> likely_host_side_recipe(const ParseInput& input, FileDependencies& dependencies);

HostSide read_host_side(ParseInput input, const ParseRecipe& recipe, std::span<const ExternalCall> incoming,
                        const ParseEnvironment& environment);

}  // namespace lds
