#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "analyzer/core/access_order.h"
#include "analyzer/core/array_profile.h"
#include "analyzer/core/report.h"

namespace lds {

/// What one launch has to say of one source access. Those of the same access become one finding.
struct LaunchFinding {
  Finding finding;
  double weight = 0;  ///< Of several with the same code and severity, the heaviest is shown.
};

/// Tells a launch from the others of its file, whatever is edited there: symbol, architecture and number.
using LaunchKey = std::tuple<std::string, std::string, std::size_t>;

struct LaunchResult {
  KernelPrediction prediction;
  std::vector<LaunchFinding> findings;
  std::size_t number = 0;                            ///< Among its kernel's.
  std::map<ArrayId, ArrayDeclaration> declarations;  ///< Of the arrays that its kernel reaches, if fixes are wanted.
  std::vector<ArrayProfile> arrays;                  ///< Of those that may need a fix.
  /// If an edit may need them for its check: one of this launch, and then one of any launch if that can be told.
  std::vector<AccessOrder> orders;

  /// Null if the array was not profiled.
  const ArrayProfile* profile_of(const ArrayId& array) const {
    const auto found = std::ranges::find(arrays, array, &ArrayProfile::id);
    return found != arrays.end() ? &*found : nullptr;
  }

  /// The order that an edit must keep. Null if none was recorded.
  const AccessOrder* checked_order() const { return orders.empty() ? nullptr : &orders.front(); }

  /// The order that may show an edit to be safe. Null if it cannot be told.
  const AccessOrder* order_of_any_launch() const { return orders.size() > 1 ? &orders.back() : nullptr; }

  bool has_warning() const {
    return std::ranges::any_of(findings,
                               [](const LaunchFinding& found) { return found.finding.severity == Severity::warning; });
  }

  LaunchKey key() const { return {prediction.symbol, prediction.architecture, number}; }
};

}  // namespace lds
