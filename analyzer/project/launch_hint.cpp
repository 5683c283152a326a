#include "analyzer/project/launch_hint.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "support/input_error.h"

namespace lds {
namespace {

/// Takes the text up to a blank that is outside brackets and beside no comma or equals sign.
std::string take_setting(llvm::StringRef& text) {
  std::string setting;
  for (int depth = 0; !text.empty(); text = text.drop_front()) {
    const char c = text.front();
    depth += static_cast<int>(c == '<' || c == '(') - static_cast<int>(c == '>' || c == ')');
    if ((c != ' ' && c != '\t') || depth > 0) {
      setting += c;
    } else if (!setting.ends_with(',') && !setting.ends_with('=') && !text.ltrim().starts_with('=') &&
               !text.ltrim().starts_with(',')) {
      break;
    }
  }
  text = text.ltrim();
  return setting;
}

}  // namespace

Dim3 parse_dim3(std::string_view what, std::string_view text) {
  llvm::SmallVector<llvm::StringRef, 3> axes;
  llvm::StringRef(text).split(axes, ',');
  Dim3 size = {1, 1, 1};
  for (const auto& [index, axis] : llvm::enumerate(axes)) {
    if (index >= size.size() || axis.trim().getAsInteger(10, size[index]) || size[index] < 1)
      throw InputError("{} takes one to three positive numbers, such as 32,8; found '{}'", what, text);
  }
  return size;
}

bool is_safe_to_compile(std::string_view name) {
  const llvm::StringRef text(name);
  return !text.trim().empty() && text.find_first_of(";{}#\"\\\n\r") == llvm::StringRef::npos && !text.contains("/*") &&
         !text.contains("//");
}

bool is_expectation(std::string_view text) {
  llvm::StringRef rest = llvm::StringRef(text).trim();
  if (rest.contains("ways") && rest.contains("<=")) return true;  // However it is misspelt.
  return rest.consume_front("expect") && (rest.empty() || (rest != rest.ltrim() && !rest.ltrim().starts_with('=')));
}

LaunchHint parse_launch_hint(std::string_view text, const Location& location) {
  LaunchHint hint{.location = location};
  llvm::StringRef rest = llvm::StringRef(text).trim();
  do {
    const std::string setting = take_setting(rest);
    const auto [name, value] = llvm::StringRef(setting).split('=');
    if (name.empty() || value.empty())
      throw InputError("expected settings such as block=32,8 template=<float,128> n=4096; found '{}'", setting);
    if (name == "block" || name == "grid") {
      (name == "block" ? hint.values.block : hint.values.grid) = parse_dim3(name, value);
    } else if (name != "template") {
      hint.values.arguments[name.str()] = value;
    } else if (value.starts_with('<') && value.ends_with('>') && is_safe_to_compile(value)) {
      hint.template_arguments = value;
    } else {
      throw InputError("template takes arguments such as <float,128>; found '{}'", value.str());
    }
  } while (!rest.empty());
  return hint;
}

}  // namespace lds
