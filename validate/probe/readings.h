#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "validate/probe/trials.h"
#include "validate/read/profile.h"

namespace lds::validate {

/// How often the probe issues each instruction in its launch.
inline constexpr int kProbeRepeats = 16;

/// Gives each trial the counters of its launch. Throws InputError if those are not the probe's.
void take_readings(const Profile& profile, std::vector<ProbeTrial>& trials);

/// The format of probe.tsv, in docs/validate.md.
std::string to_readings_file(const std::vector<ProbeTrial>& trials, const std::string& architecture);

struct Readings {
  std::string architecture;
  std::vector<ProbeTrial> trials;  ///< Without predictions.
};

/// Throws InputError, naming `file` and the line.
Readings parse_readings_file(std::string_view text, const std::string& file);

}  // namespace lds::validate
