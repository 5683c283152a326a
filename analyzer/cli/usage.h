#pragma once

#include <string>

namespace lds {

/// The text of --help. The man page and the shells' completion are made of it.
std::string usage();

}  // namespace lds
