#pragma once

#include <optional>
#include <string>

#include "model/hardware/architecture.h"
#include "support/process.h"

namespace lds::validate {

struct HostOptions {
  Words launcher;        ///< Goes before each command that needs the GPU.
  std::string profiler;  ///< If empty, the one that is there.
  Words profiler_options;
  std::string architecture;  ///< If empty, the GPU's.
};

/// The machine that has the GPU, and its profiler.
class GpuHost {
 public:
  /// `likely` settles it if both vendors' profilers are there. Throws InputError if none is.
  GpuHost(const HostOptions& options, std::optional<Vendor> likely);

  Vendor vendor() const { return vendor_; }
  const std::string& profiler() const { return profiler_; }
  const Words& profiler_options() const { return options_.profiler_options; }

  /// A chip or an architecture file: the one that was asked for, or else the first GPU's, if the driver's tools tell.
  std::optional<std::string> architecture() const;

  Finished execute(Command command) const;

 private:
  bool has_program(const std::string& name) const;

  HostOptions options_;
  std::string profiler_;
  Vendor vendor_ = Vendor::nvidia;
};

/// Finds a vendor's tool on the PATH, or where its toolkit is usually installed.
std::optional<Path> find_vendor_tool(const std::string& name);

}  // namespace lds::validate
