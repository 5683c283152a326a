#pragma once

#include <vector>

#include "analyzer/driver/job.h"

namespace lds {

/// Gives each file one note for the code under #if that no file and no architecture of the run has analysed. Only those
/// branches stay in its diagnostics.
void note_inactive_code(std::vector<AnalysedFile>& files);

}  // namespace lds
