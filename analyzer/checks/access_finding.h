#pragma once

// What the findings about an access to shared memory have in common.

#include <string>
#include <vector>

#include "analyzer/core/launch_result.h"
#include "analyzer/cost/shared_analysis.h"

namespace lds {

/// The rows of one source access. It has several if it both reads and writes, or becomes instructions of several kinds.
using AccessRows = std::vector<const AnalysedAccess*>;

/// A finding that stands at the row's access, and has no words yet.
Finding finding_at(const AnalysedAccess& row, FindingCode code, Severity severity);

/// Such as "reading 'tile'".
std::string what_it_does(const AccessRows& rows);

/// Adds how the ways follow an argument or the data, if that is known.
void add_range(const SharedAccess& access, Finding& finding);

/// Says so if the bank rule for the row's instruction is disputed or assumed.
void add_evidence(const KernelView& view, const AnalysedAccess& row, Finding& finding);

}  // namespace lds
