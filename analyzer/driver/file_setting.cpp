#include "analyzer/driver/file_setting.h"

#include "model/hardware/catalog.h"

namespace lds {
namespace {

Dialect dialect_for(const Input& input, const CompileFlags& flags) {
  if (flags.dialect) return *flags.dialect;
  if (const std::optional<Dialect> own = dialect_of(input.file)) return *own;
  if (const std::optional<Vendor> vendor = vendor_of(input.flags.architecture.value_or("")))
    return vendor == Vendor::amd ? Dialect::hip : Dialect::cuda;
  for (const SourceFile& header : included_files(input.file, input.project.get(), include_folders(flags))) {
    if (const std::optional<Dialect> included = dialect_of({"", header.text})) return *included;
  }
  return Dialect::cuda;
}

std::vector<Architecture> targets_for(Dialect dialect, const CompileFlags& flags, const Config& config,
                                      const LintOptions& options) {
  std::vector<Architecture> targets = options.architectures;
  if (targets.empty() && !options.flags.architecture) targets = config.architectures;
  if (targets.empty())
    targets.push_back(find_architecture(flags.architecture.value_or(dialect == Dialect::hip ? "gfx942" : "sm_90")));
  for (Architecture& target : targets) {
    if (!flags.wave64 || target.vendor != Vendor::amd || target.wave_size == kMaxLanes) continue;
    target.wave_size = kMaxLanes;
    target.assume_all("a wave of 64 is taken as two of 32");
  }
  return targets;
}

}  // namespace

FileSetting setting_of(const Input& input, const LintOptions& options) {
  const CompileFlags flags = combine(input.flags, options.flags);
  const Dialect dialect = dialect_for(input, flags);
  return {dialect, flags, targets_for(dialect, flags, *input.config, options)};
}

}  // namespace lds
