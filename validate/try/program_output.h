#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace lds::validate {

/// What one run of a program has made.
struct ProgramOutput {
  std::string printed;
  std::map<std::string, std::string> file_hashes;  ///< Of the files that the user has named.
};

struct OutputVerdict {
  enum class Kind : std::uint8_t { same, differs, unknown };

  Kind kind = Kind::unknown;
  std::string words;
};

/// `again` is a second run of the original. The lines in which those two differ, such as times, are left out, and so
/// are those that contain one of `ignored`.
OutputVerdict compare_outputs(const ProgramOutput& original, const ProgramOutput& again, const ProgramOutput& edited,
                              const std::vector<std::string>& ignored);

}  // namespace lds::validate
