#include "analyzer/core/instance_name.h"

#include "support/text.h"

namespace lds {

std::string template_name_in(const std::string& name) { return name.substr(0, name.find('<')); }

std::string unqualified_name_in(const std::string& name) {
  const std::string qualified = template_name_in(name);
  return qualified.substr(qualified.rfind(':') + 1);
}

std::vector<std::string> template_arguments_in(const std::string& name) {
  std::vector<std::string> arguments;
  int depth = 0;
  std::size_t start = name.find('<') + 1;
  for (std::size_t at = start; start != 0 && at < name.size(); ++at) {
    if (depth == 0 && (name[at] == ',' || name[at] == '>')) {
      arguments.emplace_back(trimmed(std::string_view(name).substr(start, at - start)));
      start = at + 1;
    }
    depth +=
        static_cast<int>(contains("<(", name.substr(at, 1))) - static_cast<int>(contains(">)", name.substr(at, 1)));
  }
  return arguments;
}

}  // namespace lds
