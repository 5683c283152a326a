#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "analyzer/core/array_profile.h"
#include "analyzer/core/safety_facts.h"

namespace lds {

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

  /// For one of those. None if it is not declared in the user's files.
  std::optional<SourceFacts> facts_for(const std::string& kernel_symbol, const ArrayId& array) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lds
