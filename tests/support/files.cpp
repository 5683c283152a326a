#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>

#include "support/files.h"
#include "support/text.h"

namespace lds::test {
std::filesystem::path project_path(const std::string& relative) {
  return std::filesystem::path(LDS_SOURCE_DIR) / relative;
}

std::string shared_cache_folder() { return LDS_TEST_CACHE; }

std::string read_file(const std::filesystem::path& path) { return read_bytes(path); }

std::vector<Row> read_measurements(const std::string& name) {
  const std::vector<std::string> lines = split(read_file(project_path("tests/data/measurements/" + name)), '\n');
  const std::vector<std::string> columns = split(lines.at(0), '\t');
  std::vector<Row> rows;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    std::vector<std::string> cells = split(lines[line], '\t');
    cells.resize(columns.size());
    Row& row = rows.emplace_back();
    for (std::size_t i = 0; i < columns.size(); ++i) row[columns[i]] = cells[i];
  }
  return rows;
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "lds-lint-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(const std::string& name, const std::string& text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

}  // namespace lds::test
