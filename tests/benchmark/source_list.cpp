#include "tests/benchmark/source_list.h"

#include <algorithm>
#include <array>
#include "support/input_error.h"
#include "support/text.h"

namespace lds::benchmark {

SourceList read_list(const Path& list) {
  constexpr auto kHeadings = std::to_array<std::string_view>(
      {"[edited]", "[confirmed]", "[production]", "[production-hip]", "[large]", "[folders]"});
  SourceList sources;
  Section section = Section::edited;
  for (const std::string& line : split(read_bytes(list), '\n')) {
    const Words words = split_words(line);
    if (words.empty()) continue;
    if (const auto* heading = std::ranges::find(kHeadings, words[0]); heading != kHeadings.end()) {
      section = static_cast<Section>(heading - kHeadings.begin());
      continue;
    }
    if (words.size() < 2 || !std::filesystem::exists(Path(words[0]) / words[1]))
      throw InputError("{}: expected a folder, a path within it, and any flags; found '{}'", list.string(), line);
    sources[section].push_back({words[0], words[1], {words.begin() + 2, words.end()}});
  }
  return sources;
}

}  // namespace lds::benchmark
