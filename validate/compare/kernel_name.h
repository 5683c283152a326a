#pragma once

#include <string>
#include <string_view>

namespace lds::validate {

/// A kernel's name in forms that are the same whichever profiler, demangler or compiler spelt it.
struct KernelName {
  explicit KernelName(std::string_view spelling);

  std::string shown;        ///< As spelt, but demangled and without its return type and parameters.
  std::string qualified;    ///< With namespaces and template arguments.
  std::string unqualified;  ///< Without namespaces, as ncu drops some.
  std::string function;     ///< Without template arguments either.
  std::string parameters;
};

}  // namespace lds::validate
