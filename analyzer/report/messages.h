#pragma once

#include <string>
#include <vector>

#include "analyzer/core/report.h"

// What the formats say alike.
namespace lds {

/// "free", "32-way", "up to 8-way", and the like.
std::string ways_of(const SharedAccess& access);

/// "reading 'tile'".
std::string action_of(const SharedAccess& access);

/// "transpose on sm_90: block 32x32, from the launch at line 21".
std::string launch_of(const KernelPrediction& kernel);
/// The same for several instances that are launched alike, with their names in words.
std::string launch_of(const KernelPrediction& kernel, const std::string& names);

/// A line for each call of a chain, such as "in get at tile.h:2:54: p[i]". Past `most`, the middle ones are left out.
std::vector<std::string> calls_of(const CallChain& calls, std::size_t most = SIZE_MAX);

/// The two floors, and what follows from them.
std::vector<std::string> floors_of(const TimeLowerBounds& floors);

/// A finding with its details, its launch and its fix, for the formats that show nothing but one message.
std::string whole_message(const Finding& finding, const Report& report);

std::string summary_of(const Report& report);

/// The ways of each access that conflicts somewhere, and the cycles of its launch, side by side for the architectures.
/// The first row has the titles. Empty unless a launch was analysed for several.
std::vector<std::vector<std::string>> architecture_comparison(const Report& report);

/// The lines that mark an edit as unsafe, if it is.
std::vector<std::string> warnings_of(const Fix& fix);

bool has_unknown_access(const KernelPrediction& kernel);

/// Such as "64 LDS cycles, 31 of them conflicts", for some part of a kernel's work.
std::string cycles_of(const Cycles& part, const KernelPrediction& kernel);

/// A heading, and a line for each layout that was tried and not offered. Empty if none is listed.
std::vector<std::string> describe_rejected_layouts(const Fix& fix);

}  // namespace lds
