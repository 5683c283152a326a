#pragma once

#include "analyzer/report/printer.h"
#include "model/prediction/prediction.h"

namespace lds {

/// Draws the dearest execution of an access: who is served together, who collides, and who shares a word.
void draw_lanes(Printer& printer, const KernelPrediction& kernel, const SharedAccess& access);

}  // namespace lds
