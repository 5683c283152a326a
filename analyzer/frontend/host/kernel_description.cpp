#include "analyzer/frontend/host/kernel_description.h"

#include <clang/AST/Attr.h>

#include <bit>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/host/kernel_parameters.h"

namespace lds {
namespace {

std::optional<Dim3> cluster_of(const clang::FunctionDecl& function) {
  if (function.hasAttr<clang::CUDANoClusterAttr>()) return Dim3{1, 1, 1};
  const auto* dims = function.getAttr<clang::CUDAClusterDimsAttr>();
  if (dims == nullptr) return std::nullopt;
  const auto axis = [&](const clang::Expr* size) {
    return size != nullptr ? size->EvaluateKnownConstInt(function.getASTContext()).getExtValue() : 1;
  };
  const Dim3 cluster = {axis(dims->getX()), axis(dims->getY()), axis(dims->getZ())};
  return volume(cluster) > 0 ? std::optional(cluster) : std::nullopt;
}

/// Its bits, if they are known. A member of a union may have been set as another type.
std::optional<std::int64_t> value_of(const Parameter& parameter, const HostArgument& argument) {
  const bool is_float = !parameter.is_integer() && parameter.type != Parameter::Type::pointer;
  if (!is_float && argument.integers.contains(parameter.offset))
    return parameter.value_in(argument.integers.at(parameter.offset));
  if (!is_float || parameter.bytes < 4 || !argument.reals.contains(parameter.offset)) return std::nullopt;
  const double real = argument.reals.at(parameter.offset);
  return parameter.bytes == 8 ? std::bit_cast<std::int64_t>(real)
                              : std::bit_cast<std::int32_t>(static_cast<float>(real));
}

Launch describe_launch(const Location& place, const HostLaunch& host, const std::vector<Parameter>& parameters) {
  Launch launch{.location = place,
                .grid = axes_of(host.grid),
                .block = axes_of(host.block),
                .cluster = host.cluster,
                .shared_bytes = host.shared_bytes};
  for (const auto& [index, parameter] : llvm::enumerate(parameters)) {
    if (parameter.argument >= host.arguments.size()) continue;
    const HostArgument& argument = host.arguments[parameter.argument];
    if (const std::optional<std::int64_t> value = value_of(parameter, argument)) launch.values[index] = *value;
    if (parameter.type == Parameter::Type::pointer && argument.displacements.contains(parameter.offset))
      launch.displacements[index] = argument.displacements.at(parameter.offset);
  }
  return launch;
}

}  // namespace

std::optional<std::int64_t> max_threads_of(const clang::FunctionDecl& function) {
  const clang::Expr* bound = nullptr;
  if (const auto* cuda = function.getAttr<clang::CUDALaunchBoundsAttr>()) bound = cuda->getMaxThreads();
  if (const auto* amd = function.getAttr<clang::AMDGPUFlatWorkGroupSizeAttr>()) bound = amd->getMax();
  if (bound == nullptr || bound->isValueDependent()) return std::nullopt;
  const std::int64_t threads = bound->EvaluateKnownConstInt(function.getASTContext()).getExtValue();
  return threads > 0 ? std::optional(threads) : std::nullopt;
}

Kernel describe_kernel(const clang::FunctionDecl& function, const std::vector<HostLaunch>& launches,
                       std::span<const ExternalCall> incoming) {
  const clang::ASTContext& context = function.getASTContext();
  Kernel kernel{.name = display_name(function),
                .location = location_of(context.getSourceManager(), function.getLocation()),
                .max_threads = max_threads_of(function),
                .cluster = cluster_of(function)};
  list_parameters(function, kernel);
  for (const HostLaunch& launch : launches) {
    if (launch.kernel == &function) {
      kernel.launches.push_back(
          describe_launch(location_of(context.getSourceManager(), launch.location), launch, kernel.parameters));
    }
  }
  for (const ExternalCall& call : incoming) {
    if (!call.is_launch || call.callee != kernel.name || !function.isExternallyVisible()) continue;
    HostLaunch launch{.grid = call.grid, .block = call.block, .cluster = call.cluster};
    for (const KnownIntegers& integers : call.arguments) launch.arguments.push_back({integers});
    kernel.launches.push_back(describe_launch(call.location, launch, kernel.parameters));
  }
  return kernel;
}

}  // namespace lds
