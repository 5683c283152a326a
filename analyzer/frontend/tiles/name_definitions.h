#pragma once

#include "analyzer/core/sweep.h"

namespace lds {

class ParsedFile;

NameDefinitions find_definitions(const ParsedFile& parsed, const std::string& name);

}  // namespace lds
