#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lds::validate {

/// The cause and the cure, if what a profiler or a GPU program printed shows a fault that is known.
std::optional<std::string> diagnose(std::string_view log);

}  // namespace lds::validate
