#pragma once

#include <string>
#include <vector>

#include "validate/probe/trials.h"

namespace lds::validate {

struct ProbeSummary {
  std::size_t compared = 0;
  std::size_t differing = 0;
  std::string text;  ///< A line for each instruction, and for one that differs, what to correct its rule from.
};

ProbeSummary summarise(const std::vector<ProbeTrial>& trials, const Architecture& target);

}  // namespace lds::validate
