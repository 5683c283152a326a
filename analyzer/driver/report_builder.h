#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "analyzer/core/launch_result.h"

namespace lds {

/// Gathers launches into a report with one finding for each source access and architecture.
class ReportBuilder {
 public:
  void add(LaunchResult launch);

  /// Code that was passed over.
  void add_note(Finding note);

  /// With the findings in the order of the source.
  Report finish() &&;

 private:
  Report report_;
  /// By place, code, architecture and array.
  std::map<std::tuple<Location, FindingCode, std::string, std::string>, LaunchFinding> findings_;
};

}  // namespace lds
