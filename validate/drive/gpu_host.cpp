#include "validate/drive/gpu_host.h"

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "support/input_error.h"
#include "support/text.h"

namespace lds::validate {

GpuHost::GpuHost(const HostOptions& options, std::optional<Vendor> likely)
    : options_(options), profiler_(options.profiler) {
  if (!options.launcher.empty() && !find_program(options.launcher[0]))
    throw InputError("--launcher: there is no program '{}'", options.launcher[0]);
  if (profiler_.empty()) {
    Words names = {"ncu", "rocprofv3"};
    if (likely == Vendor::amd) std::swap(names[0], names[1]);
    // Asking through a launcher may mean a wait in a queue, so what is here comes first.
    auto found =
        std::ranges::find_if(names, [](const std::string& name) { return find_vendor_tool(name).has_value(); });
    if (found != names.end()) {
      profiler_ = find_program(*found) ? *found : find_vendor_tool(*found)->string();
    } else if (found = std::ranges::find_if(names, [&](const std::string& name) { return has_program(name); });
               found != names.end()) {
      profiler_ = *found;
    } else {
      throw InputError(
          "there is no profiler {}: install Nsight Compute (ncu) or ROCm 6.3 or later (rocprofv3), and put it on the "
          "PATH or name it with --profiler{}",
          options.launcher.empty() ? "here" : "here or behind the launcher",
          options.launcher.empty() ? "; if the GPU is on another node, add --launcher 'srun --gpus 1'" : "");
    }
  }
  const std::string name = Path(profiler_).filename().string();
  if (!contains(name, "ncu") && !contains(name, "nsight") && !contains(name, "rocprofv3"))
    throw InputError("--profiler takes ncu or rocprofv3, or a path to one; found '{}'", profiler_);
  vendor_ = contains(name, "rocprofv3") ? Vendor::amd : Vendor::nvidia;
}

bool GpuHost::has_program(const std::string& name) const {
  return options_.launcher.empty() ? find_program(name).has_value() : execute({{name, "--help"}}).succeeded();
}

std::optional<std::string> GpuHost::architecture() const {
  if (!options_.architecture.empty()) return options_.architecture;
  const bool is_amd = vendor_ == Vendor::amd;
  Words query = is_amd ? Words{"rocminfo"} : Words{"nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"};
  const std::optional<Path> tool = find_vendor_tool(query[0]);
  if (options_.launcher.empty() && !tool) return std::nullopt;
  if (tool && !find_program(query[0])) query[0] = tool->string();
  const std::string answer = execute({query}).output;
  const std::regex chip(is_amd ? R"(Name: {1,80}(gfx[0-9a-f]{3,4})\b)" : R"((?:^|\n)([0-9]{1,2})\.([0-9])\s)");
  std::smatch found;
  if (!std::regex_search(answer, found, chip)) return std::nullopt;
  return is_amd ? found.str(1) : "sm_" + found.str(1) + found.str(2);
}

Finished GpuHost::execute(Command command) const {
  command.words = options_.launcher + command.words;
  return lds::execute(command);
}

std::optional<Path> find_vendor_tool(const std::string& name) {
  if (std::optional<Path> found = find_program(name)) return found;
  for (const auto& [variable, usual] :
       {std::pair("CUDA_HOME", "/usr/local/cuda"), std::pair("ROCM_PATH", "/opt/rocm")}) {
    const char* given = std::getenv(variable);
    if (std::optional<Path> found = find_program((Path(given != nullptr ? given : usual) / "bin" / name).string()))
      return found;
  }
  return std::nullopt;
}

}  // namespace lds::validate
