#pragma once

#include <span>
#include <string>

#include "model/prediction/prediction.h"
#include "validate/report/document.h"

namespace lds::validate {

struct Bar {
  std::string group;  ///< Bars of one group follow each other.
  std::string label;
  double value = 0;
  bool is_copy = false;
};

/// Bandwidths in GB/s, against a line for the ceiling.
Figure bandwidth_chart(std::span<const Bar> bars, double ceiling, const std::string& device);

/// Which bank each lane asks for, for the first write and the first read that have an example. None if neither has.
std::optional<Figure> bank_picture(const KernelPrediction& kernel, const std::string& name);

}  // namespace lds::validate
