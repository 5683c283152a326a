#include "validate/try/program_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace lds::validate {
namespace {

std::vector<std::string> lines_of(const ProgramOutput& output, const std::vector<std::string>& ignored) {
  std::vector<std::string> lines = split(output.printed, '\n');
  std::erase_if(lines, [&](const std::string& line) {
    return line.empty() || std::ranges::any_of(ignored, [&](const std::string& text) { return contains(line, text); });
  });
  return lines;
}

}  // namespace

OutputVerdict compare_outputs(const ProgramOutput& original, const ProgramOutput& again, const ProgramOutput& edited,
                              const std::vector<std::string>& ignored) {
  using enum OutputVerdict::Kind;
  const std::vector<std::string> first = lines_of(original, ignored);
  const std::vector<std::string> second = lines_of(again, ignored);
  const std::vector<std::string> after = lines_of(edited, ignored);
  if (first.size() != second.size() || original.file_hashes != again.file_hashes)
    return {unknown, "two runs of the original program differ, so the results cannot be compared"};
  for (const auto& [file, hash] : original.file_hashes) {
    if (edited.file_hashes.at(file) != hash) return {differs, fmt::format("the file {} differs", file)};
  }
  if (after.size() != first.size())
    return {differs,
            fmt::format("the output differs: it has {}, and had {}", counted(after.size(), "line"), first.size())};

  std::size_t steady = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] != second[i]) continue;
    if (after[i] != first[i])
      return {differs,
              fmt::format("the output differs: '{}' has become '{}'", shortened(first[i]), shortened(after[i]))};
    ++steady;
  }
  if (steady == 0 && original.file_hashes.empty())
    return {unknown,
            "the program prints nothing that stays the same from run to run; have it print a checksum, or name a file "
            "with --output"};
  return {same, fmt::format("the output is the same, in {} and {}{}", counted(steady, "line"),
                            counted(original.file_hashes.size(), "file"),
                            steady < first.size()
                                ? fmt::format("; {} from run to run, and could not be compared",
                                              counted(first.size() - steady, "line changes", "lines change"))
                                : "")};
}

}  // namespace lds::validate
