#pragma once

#include <cstdint>
#include <ostream>
#include <span>
#include <string>

#include "validate/compare/comparison.h"
#include "validate/tool/options.h"

namespace lds::validate {

enum class ExitStatus : std::uint8_t { agrees = 0, differs = 1, failure = 2 };

/// Results go to `output`, and progress and errors to `errors`.
struct Streams {
  std::ostream& output;
  std::ostream& errors;

  void progress(const std::string& step) const { errors << "lds-validate: " << step << '\n' << std::flush; }
};

/// All of the command.
ExitStatus run(std::span<const std::string> arguments, const Streams& streams);

// Its tasks, which throw InputError.
ExitStatus run_ladder(const Options& options, const Streams& streams);
ExitStatus write_report(const Options& options, const Streams& streams);
ExitStatus run_program(const Options& options, const Streams& streams);
ExitStatus try_edits(const Options& options, const Streams& streams);
ExitStatus compare_files(const Options& options, const Streams& streams);
ExitStatus run_probe(const Options& options, const Streams& streams);

/// The files that --source names, or else the one that has the program's name. Throws InputError.
Words sources_of(const Options& options);

/// Throws InputError if nothing was compared.
ExitStatus status_of(const Comparison& comparison);

/// The machine with the GPU. If it has both vendors' profilers, --arch or else the predictions choose between them.
GpuHost find_host(const Options& options, const Streams& streams, std::span<const KernelPrediction> predictions = {});

/// The GPU's architecture, or if the driver's tools do not tell, that of the predictions or the vendor's usual one.
std::string architecture_of(const GpuHost& host, const Streams& streams,
                            std::span<const KernelPrediction> predictions = {});

}  // namespace lds::validate
