#pragma once

#include "analyzer/frontend/host/host_program.h"
#include "analyzer/frontend/parse/error_taint.h"

namespace lds {

/// Clang drops a statement that it cannot read, and with it any launch in it. This holds each name of a kernel or of a
/// launching function that reached the parser against the AST. For one that left no trace there, it tells `program`
/// that the kernel or the function may be run in a way that is not known.
void add_lost_mentions(clang::ASTContext& ast, const PreprocessorRecord& record, const ErrorTaint& taint,
                       HostProgram& program);

}  // namespace lds
