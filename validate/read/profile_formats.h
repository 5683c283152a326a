#pragma once

#include <map>
#include <string>

#include "validate/read/profile.h"
#include "validate/read/table.h"

namespace lds::validate {

/// The chips of rocprofv3's agents, by the agent's number.
using Agents = std::map<std::string, std::string>;

/// Nsight Compute's raw and details pages, and the files of rocprof, rocprofv2, rocprofv3 and rocprof-compute.
bool starts_launch_table(const TableRow& header);
Profile read_launch_table(const Table& table, const Agents& agents);

/// Nsight Compute's source page, which has a row for each instruction.
bool starts_source_page(const TableRow& header);
Profile read_source_page(const Table& table);

}  // namespace lds::validate
