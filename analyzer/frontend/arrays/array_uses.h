#pragma once

#include <map>
#include <memory>
#include <optional>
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

  /// The arrays that a kernel reaches.
  std::map<ArrayId, ArrayDeclaration> declarations_for(const std::string& kernel_symbol) const;

  /// None unless it is one of those.
  std::optional<SurveyedArray> survey(const std::string& kernel_symbol, const ArrayId& array) const;

 private:
  std::unique_ptr<ReachableCode> code_;
  mutable std::optional<std::vector<MacroDefinition>> macros_;  ///< They are read for the first survey.
  std::map<std::string, std::map<ArrayId, const clang::VarDecl*>> by_kernel_;
  std::map<unsigned, std::string> unanalysed_users_;  ///< A kernel's name, by the place of an array that it uses.
};

}  // namespace lds
