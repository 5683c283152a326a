#pragma once

#include <string>

#include "validate/report/document.h"
#include "validate/report/ladder_run.h"

namespace lds::validate {

/// The whole report. Each sentence of verdict in it is computed from the run.
Document ladder_report(const LadderRun& run);

// Its sections.
void add_rungs(const LadderRun& run, Document& document);
void add_experiments(const LadderRun& run, Document& document);

/// Whether two rungs' times differ by more than their spread, and by 1% at least.
bool differ_in_time(const Rung& a, const Rung& b);

/// "1.69 times as fast as", "4% slower than" or "as fast as".
std::string speed_against(const Rung& rung, const Rung& other);

/// "1,684 GB/s".
std::string bandwidth_of(const Rung& rung);

Cell number_cell(std::string text);
Cell verdict_cell(Verdict verdict);

}  // namespace lds::validate
