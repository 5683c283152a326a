#include "support/files.h"

#include <cerrno>
#include <fstream>
#include <iterator>
#include <system_error>

#include "support/input_error.h"

namespace lds {

std::string read_bytes(const Path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError("cannot read '{}': {}", path.string(), std::generic_category().message(errno));
  if (std::filesystem::is_directory(path)) throw InputError("cannot read '{}': it is a directory", path.string());
  return {std::istreambuf_iterator<char>(stream), {}};
}

void write_bytes(const Path& path, std::string_view bytes) {
  std::error_code ignored;  // Opening the file tells.
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::ofstream stream(path, std::ios::binary);
  if (!(stream << bytes << std::flush))
    throw InputError("cannot write '{}': {}", path.string(), std::generic_category().message(errno));
}

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  const bool is_big_endian = bytes.starts_with("\xFE\xFF");
  if (!is_big_endian && !bytes.starts_with("\xFF\xFE")) return bytes;
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto low = static_cast<unsigned char>(bytes[is_big_endian ? i + 1 : i]);
    text += bytes[is_big_endian ? i : i + 1] == 0 && low < 0x80 ? static_cast<char>(low) : '?';
  }
  return text;
}

}  // namespace lds
