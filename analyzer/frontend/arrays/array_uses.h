#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/core/array_source.h"

namespace clang {
class VarDecl;
}

namespace lds {

struct MacroDefinition;
class ReachableCode;
class ParsedFile;

/// Finds out what an edit of a file's shared arrays would have to change, and whether it could.
class ArrayUses {
 public:
  explicit ArrayUses(const ParsedFile& parsed);
  ArrayUses(const ArrayUses&) = delete;
  ArrayUses& operator=(const ArrayUses&) = delete;
  ~ArrayUses();

  /// Those of this name that a kernel reaches.
  std::vector<SurveyedArray> arrays_of(const std::string& kernel_symbol, const std::string& name) const;

 private:
  std::unique_ptr<ReachableCode> code_;
  std::vector<MacroDefinition> macros_;
  std::map<std::string, std::vector<const clang::VarDecl*>> by_kernel_;
  std::map<unsigned, std::string> unanalysed_users_;  ///< A kernel's name, by the place of an array that it uses.
};

}  // namespace lds
