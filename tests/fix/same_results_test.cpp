#include <fmt/format.h>
#include <llvm/Support/Program.h>

#include <catch2/catch.hpp>

#include <span>
#include "tests/fix/support.h"
#include "tests/support/files.h"
#include "tests/support/layout_generator.h"
#include "tests/support/tile_generator.h"

namespace lds::test {
namespace {

struct Tally {
  std::size_t edits = 0;
  std::size_t held_back = 0;
  std::vector<std::string> differences;  ///< Each names a build, and the first kernel whose results have changed in it.
};

/// Runs both versions of the kernels on the host, in each build and with each argument.
std::vector<std::string> find_differences(const std::string& before, const std::string& after, int count,
                                          std::span<const int> arguments) {
  std::string comparisons;
  for (int i = 0; i < count; ++i) {
    for (const int n : arguments)
      comparisons +=
          fmt::format("  if (run_block(before::k{0}, {1}) != run_block(after::k{0}, {1})) return {0} + 1;\n", i, n);
  }
  const ScratchFolder folder;
  const std::string program = folder.path() / "compare";
  const std::string file = folder.write(
      "compare.cpp",
      fmt::format("#include \"{}\"\nnamespace before {{\n{}}}\nnamespace after {{\n{}}}\nint main() {{\n{}}}\n",
                  project_path("tests/data/cases/on_the_host.h").string(), before, after, comparisons));
  std::vector<std::string> differences;
  for (const char* build : kGeneratedBuilds) {
    REQUIRE(llvm::sys::ExecuteAndWait(LDS_CLANG, {LDS_CLANG, "-std=c++17", "-w", "-fsanitize=alignment",
                                                  "-fsanitize-trap=alignment", build, file, "-o", program}) == 0);
    if (const int status = llvm::sys::ExecuteAndWait(program, {program}); status != 0)
      differences.push_back(
          fmt::format("{}: {}", build, status < 0 ? "a misaligned access" : fmt::format("k{}", status - 1)));
  }
  return differences;
}

Tally check_generated(unsigned seed, int count, const std::string& more_flags = "",
                      decltype(&generate_tile_kernel) generate = generate_layout_kernel,
                      std::span<const int> arguments = kGeneratedArguments) {
  Random random(seed);
  std::string kernels;
  std::string launches;
  for (int i = 0; i < count; ++i) {
    kernels += generate(random, fmt::format("k{}", i));
    launches += fmt::format("  k{}<<<1, 256>>>(0, {});\n", i, kGeneratedArguments.front());
  }
  const std::string source = kernels + "void host() {\n" + launches + "}\n";
  const std::string flags = (seed % 2 == 0 ? "--arch sm_90 " : "--arch gfx942 ") + more_flags;
  const Edited edited(source, flags);
  INFO("seed " << seed << "\n" << edited.text);
  CHECK(edited.report.failures.empty());
  const Report original = lint_source(source, flags + " --no-advice");
  for (std::size_t i = 0; i < original.kernels.size(); ++i)
    CHECK(edited.report.kernels.at(i).totals.all_cycles().high <= original.kernels[i].totals.all_cycles().high);
  CHECK(Edited(edited.text, flags).text == edited.text);

  Tally tally{edited.report.applied.size(),
              static_cast<std::size_t>(std::ranges::count(edited.report.fixes, Fix::Kind::edit, &Fix::kind)),
              find_differences(kernels, edited.text.substr(0, edited.text.find("void host")), count, arguments)};
  if (more_flags.empty()) CHECK_THAT(tally.differences, Catch::Equals(std::vector<std::string>()));
  return tally;
}

TEST_CASE("no edit changes what a generated kernel computes", "[slow]") {
  std::size_t edits = 0;
  for (unsigned batch = 0; batch < 4; ++batch) edits += check_generated(batch + (1000 * Catch::rngSeed()), 25).edits;
  CHECK(edits >= 12);
}

TEST_CASE("the generated kernels do show the harm of unsafe edits", "[slow]") {
  CHECK(!check_generated(0, 50, "--unsafe-fixes").differences.empty());
}

TEST_CASE("no edit of a knob, a pitch or a tile changes what a generated kernel computes", "[slow]") {
  const unsigned seed = 1000 * Catch::rngSeed();
  CHECK(check_generated(seed, 40, "", generate_tile_kernel).edits >= 5);
  // An unsafe edit must still be right for the launch that was followed.
  const Tally unsafe =
      check_generated(seed + 1, 40, "--unsafe-fixes", generate_tile_kernel, std::span(kGeneratedArguments).first(1));
  CHECK(unsafe.edits >= 15);
  CHECK_THAT(unsafe.differences, Catch::Equals(std::vector<std::string>()));
}

TEST_CASE("no edit changes what 2,000 generated kernels compute", "[.many]") {
  Tally all;
  for (unsigned batch = 0; batch < 80; ++batch) {
    const Tally own = check_generated(batch + (1000 * Catch::rngSeed()), 25);
    all.edits += own.edits;
    all.held_back += own.held_back;
  }
  WARN(all.edits << " edits were made, and " << all.held_back << " held back as unsafe");
}

}  // namespace
}  // namespace lds::test
