#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include <map>
#include <string>
#include <vector>

#include "analyzer/frontend/clang/compiler_macros.h"
#include "analyzer/frontend/clang/preprocessor_record.h"
#include "analyzer/frontend/clang/source_file_system.h"

namespace lds {

/// What a run of Clang reads.
struct ParserInput {
  std::vector<std::string> command;          ///< It ends with the file's path.
  std::map<std::string, std::string> texts;  ///< Taken as the contents of the files at their paths. It has the file's.
  std::string_view written_text;             ///< The file's text without our patches.
  CompilerMacros macros = CompilerMacros::nvcc;
  HeaderFinder find_header;
};

/// Gives the preprocessor nvcc's macros and the project's headers, and has it fill in `record`. The compiler must have
/// begun its file. `watch` may be null.
NvccMacros set_up_preprocessor(clang::CompilerInstance& compiler, CompilerMacros macros, PreprocessorRecord& record,
                               StandardIncludeWatch* watch);

}  // namespace lds
