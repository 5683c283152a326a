#include "validate/compare/kernel_name.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <regex>
#include <vector>

#include "support/text.h"

namespace lds::validate {
namespace {

std::string demangled(std::string_view name) {
  for (const std::string_view suffix : {"[clone .kd]", "(.kd)", ".kd"}) {
    name = trimmed(name);
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  std::string plain(trimmed(name));
  if (!plain.starts_with("_Z")) return plain;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(plain.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : plain;
}

/// Where the parameters start, or the end if there are none.
std::size_t start_of_parameters(std::string_view name) {
  int depth = 0;
  for (std::size_t at = name.size(); name.ends_with(')') && at-- > 0;) {
    depth += static_cast<int>(name[at] == ')') - static_cast<int>(name[at] == '(');
    if (depth == 0) return at;
  }
  return name.size();
}

std::string normalised(std::string text) {
  // The bounds keep the recursion of std::regex shallow.
  static const std::vector<std::pair<std::regex, std::string>> kRewrites = {
      {std::regex(R"((\(anonymous namespace\)|<?unnamed>|_GLOBAL__N_\w{0,200})::)"), ""},
      {std::regex(R"(\([\w: ]{1,200}\)(?=-?[0-9]))"), ""},
      {std::regex(R"(\b([0-9]{1,20})[uUlL]{1,3}\b)"), "$1"},
      {std::regex(R"(\btrue\b)"), "1"},
      {std::regex(R"(\bfalse\b)"), "0"},
      {std::regex(R"(HIP_vector_type<unsigned (\w{1,9}), ?([1-4])>)"), "u$1$2"},
      {std::regex(R"(HIP_vector_type<(\w{1,9}), ?([1-4])>)"), "$1$2"},
      {std::regex(R"(__(hip|nv)_bfloat)"), "bfloat"},
      {std::regex(R"(\bconst\b|\s)"), ""}};
  for (const auto& [pattern, replacement] : kRewrites) text = std::regex_replace(text, pattern, replacement);
  return text;
}

std::string without_namespaces(const std::string& name) {
  static const std::regex kNamespace(R"(\b\w{1,200}::)");
  return std::regex_replace(name, kNamespace, "");
}

}  // namespace

KernelName::KernelName(std::string_view spelling) : shown(demangled(spelling)) {
  const std::size_t end = start_of_parameters(shown);
  parameters = without_namespaces(normalised(shown.substr(end)));
  shown.erase(end);
  if (shown.starts_with("void ")) shown.erase(0, 5);
  qualified = normalised(shown);
  unqualified = without_namespaces(qualified);
  function = unqualified.substr(0, unqualified.find('<'));
}

}  // namespace lds::validate
