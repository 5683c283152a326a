#pragma once

#include <map>
#include <string>

#include "analyzer/frontend/parse/error_taint.h"

namespace lds {

/// The texts, by path, of the files that have lost launches, with those mended: an argument that does not compile
/// becomes an unknown value, so that the block shape and the template arguments come through. No line moves.
std::map<std::string, std::string> repair_launches(const clang::ASTContext& ast, const ErrorTaint& taint);

}  // namespace lds
