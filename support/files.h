#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lds {

using Path = std::filesystem::path;

/// These throw InputError.
std::string read_bytes(const Path& path);
void write_bytes(const Path& path, std::string_view bytes);

/// Without a byte order mark. Of UTF-16, as PowerShell redirects output to, only the ASCII characters are kept.
std::string decode_text(std::string bytes);

}  // namespace lds
