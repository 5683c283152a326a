#pragma once

#include <string>
#include <string_view>

namespace lds::validate {

/// In hexadecimal, as `sha256sum` prints it. It is here because a GPU host need have no library for it.
std::string sha256(std::string_view bytes);

}  // namespace lds::validate
