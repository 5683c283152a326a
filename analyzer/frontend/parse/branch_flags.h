#pragma once

#include <string>
#include <vector>

#include "analyzer/frontend/clang/user_text.h"

namespace lds {

/// What a build must do to one macro, so that a condition comes out as it is wanted to.
struct MacroSetting {
  llvm::StringRef name;
  bool is_defined = true;
  std::string value;  ///< Empty if any will do but 0.

  bool operator==(const MacroSetting&) const = default;
};

/// The settings that lead to a token that this parse has skipped. It reads `defined`, `!`, `&&`, `||` and the
/// comparison of a macro with a number, and is empty if a condition has more than that.
std::vector<MacroSetting> settings_to_reach(const TextToken& token);

/// Whether they only undefine the macros of the device's side.
bool is_for_host_side(const std::vector<MacroSetting>& settings);

}  // namespace lds
