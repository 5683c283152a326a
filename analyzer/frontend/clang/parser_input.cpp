#include "analyzer/frontend/clang/parser_input.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>

namespace lds {

NvccMacros set_up_preprocessor(clang::CompilerInstance& compiler, CompilerMacros macros, PreprocessorRecord& record,
                               StandardIncludeWatch* watch) {
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  record_preprocessing(preprocessor, record, watch);
  // No flag puts a folder after the system's, and leaves its headers the user's.
  if (const auto folder = compiler.getFileManager().getOptionalDirectoryRef(kProjectFolder))
    preprocessor.getHeaderSearchInfo().AddSystemSearchPath({*folder, clang::SrcMgr::C_User, false});
  return compiler.getTarget().getTriple().isNVPTX() ? pose_as_nvcc(preprocessor, macros) : NvccMacros();
}

}  // namespace lds
