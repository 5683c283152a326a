// The parts of a name such as "gemm<float, Tile<16, 8>, 4>".
#pragma once

#include <string>
#include <vector>

namespace lds {

/// All before its template arguments.
std::string template_name_in(const std::string& name);

/// The same, without the namespaces and classes around it.
std::string unqualified_name_in(const std::string& name);

/// Each without the blanks around it.
std::vector<std::string> template_arguments_in(const std::string& name);

}  // namespace lds
