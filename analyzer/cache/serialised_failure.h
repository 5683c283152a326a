#pragma once

#include "analyzer/cache/serialise.h"
#include "analyzer/core/report.h"

namespace lds {

LDS_FIELDS(Location, file, line, column)
LDS_FIELDS(Excerpt, line, begin, end)
LDS_FIELDS(Failure, location, message, excerpt)

}  // namespace lds
