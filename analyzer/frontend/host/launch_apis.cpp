#include "analyzer/frontend/host/launch_apis.h"

#include <array>

namespace lds {
namespace {

using Shape = LaunchApi::Shape;
using Arguments = LaunchApi::Arguments;

/// Each name must have one of the words of project/launch_words.h in it.
constexpr auto kLaunchApis = std::to_array<LaunchApi>({
    {"LaunchKernel", Shape::arguments, 1, 0, 3, Arguments::packed, 4},
    {"LaunchCooperativeKernel", Shape::arguments, 1, 0, 3, Arguments::packed, 4},
    {"ExtLaunchKernel", Shape::arguments, 1, 0, 3, Arguments::packed, 4},
    {"LaunchKernelGGL", Shape::arguments, 1, 0, 5, Arguments::listed, 3},
    {"ExtLaunchKernelGGL", Shape::arguments, 1, 0, 8, Arguments::listed, 3},
    {"LaunchKernelEx", Shape::fields, 0, 1, 2, Arguments::listed},
    {"LaunchKernelExC", Shape::fields, 0, 1, 2},
    {"GraphAddKernelNode", Shape::fields, 4},
    {"GraphKernelNodeSetParams", Shape::fields, 1},
    {"GraphExecKernelNodeSetParams", Shape::fields, 2},
});

/// Empty unless the callee is named as the runtimes name theirs.
llvm::StringRef name_in_runtime(const clang::CallExpr& call) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  llvm::StringRef name = callee != nullptr && callee->getIdentifier() != nullptr ? callee->getName() : "";
  return name.consume_front("cuda") || name.consume_front("hip") ? name : "";
}

}  // namespace

const LaunchApi* launch_api_of(const clang::CallExpr& call) {
  const auto* api = std::ranges::find(kLaunchApis, name_in_runtime(call),
                                      [](const LaunchApi& each) -> llvm::StringRef { return each.name; });
  if (api == kLaunchApis.end()) return nullptr;
  const unsigned last_needed =
      std::max(api->shape_at + (api->shape == Shape::arguments ? 1 : 0), api->kernel_at.value_or(0));
  return call.getNumArgs() > last_needed ? api : nullptr;
}

bool only_describes_kernel(const clang::CallExpr& call) {
  const llvm::StringRef name = name_in_runtime(call);
  return name.starts_with("FuncSet") || name.starts_with("FuncGet") || name.starts_with("Occupancy") ||
         name.starts_with("KernelNameRef");
}

}  // namespace lds
