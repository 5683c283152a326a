// All folders share one include path, so only this test keeps them in their order.

#include <catch2/catch.hpp>
#include <regex>
#include <set>

#include "support/text.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

/// A folder may include its own headers and those of the folders before it. docs/internals.md says what each is for.
constexpr auto kFolders = std::to_array<std::string_view>({
    "support",
    "model/hardware",
    "model/prediction",
    "model/layout",
    "model/library",
    "validate/read",
    "validate/compare",
    "validate/drive",
    "validate/probe",
    "validate/report",
    "validate/try",
    "validate/tool",
    "validate",
    "analyzer/core",
    "analyzer/project",
    "analyzer/cache",
    "analyzer/frontend/clang",
    "analyzer/frontend/host",
    "analyzer/frontend/parse",
    "analyzer/frontend/arrays",
    "analyzer/frontend/sites",
    "analyzer/frontend/tiles",
    "analyzer/frontend",
    "analyzer/lowering/ir",
    "analyzer/lowering/optimise",
    "analyzer/lowering/amd",
    "analyzer/lowering/nvidia",
    "analyzer/lowering",
    "analyzer/sass",
    "analyzer/compiled",
    "analyzer/evaluate",
    "analyzer/cost",
    "analyzer/checks",
    "analyzer/confirm",
    "analyzer/fix",
    "analyzer/policy",
    "analyzer/report",
    "analyzer/worker",
    "analyzer/driver",
    "analyzer/lsp",
    "analyzer/cli",
});

std::size_t rank_of(const std::filesystem::path& file) {
  return std::ranges::find(kFolders, file.parent_path().string()) - kFolders.begin();
}

/// What is wrong with `file` including `header`, which is written with its brackets or quotes. Empty if nothing is.
std::string breach_by(const std::string& file, const std::string& header) {
  const bool is_in_frontend = file.starts_with("analyzer/frontend/");
  if (header.starts_with("<clang/") && !is_in_frontend && file != "analyzer/project/source_tokens.cpp" &&
      file != "analyzer/project/harmless_flags.cpp")
    return "only the frontend, the lexer and the table of flags may use Clang";
  if (header.starts_with("<llvm/") && (!file.starts_with("analyzer/") || file.starts_with("analyzer/core/")))
    return "this folder builds without LLVM";
  if (!header.starts_with('"')) return "";

  const std::string path = header.substr(1, header.size() - 2);
  if (path == "lds/bank_model.h") return file.starts_with("model/library/") ? "" : "that is for other programs";
  if (rank_of(path) > rank_of(file)) return "that folder comes later";
  if (path.starts_with("validate/") && !file.starts_with("validate/")) return "the programs share only the model";
  if (path.starts_with("analyzer/frontend/") && !is_in_frontend && !file.starts_with("analyzer/driver/"))
    return "only the driver may call the frontend";
  if (path.starts_with("analyzer/lowering/amd/") && file.starts_with("analyzer/lowering/nvidia/"))
    return "the vendors are apart";
  return "";
}

TEST_CASE("the rules of the folders tell a wrong include from a right one") {
  CHECK(breach_by("analyzer/cost/a.cpp", "\"analyzer/evaluate/b.h\"").empty());
  CHECK(!breach_by("analyzer/evaluate/a.cpp", "\"analyzer/cost/b.h\"").empty());
  CHECK(!breach_by("analyzer/cost/a.cpp", "\"analyzer/frontend/b.h\"").empty());
  CHECK(!breach_by("analyzer/policy/a.cpp", "<clang/Lex/Lexer.h>").empty());
  CHECK(!breach_by("model/layout/a.cpp", "<llvm/ADT/STLExtras.h>").empty());
}

TEST_CASE("each folder includes only the folders before it") {
  const std::regex include(R"(#include (["<][^">]+[">]).*)");
  std::set<std::size_t> seen;
  for (const char* top : {"support", "model", "validate", "analyzer"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(project_path(top))) {
      const std::string file = entry.path().lexically_relative(project_path(""));
      const bool is_code = file.ends_with(".h") || file.ends_with(".cpp");
      if (!is_code || contains(file, "/stand_ins/") || contains(file, "/include/")) continue;
      CAPTURE(file);
      REQUIRE(rank_of(file) < kFolders.size());
      seen.insert(rank_of(file));
      for (const std::string& line : split(read_file(entry.path()), '\n')) {
        std::smatch found;
        if (!line.starts_with('#') || !std::regex_match(line, found, include)) continue;
        CAPTURE(line);
        CHECK_THAT(breach_by(file, found[1]), Catch::Equals(""));
      }
    }
  }
  CHECK(seen.size() == kFolders.size());
}

}  // namespace
}  // namespace lds::test
