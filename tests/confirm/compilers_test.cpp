#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <iostream>

#include "analyzer/cli/run.h"
#include "tests/confirm/support.h"
#include "tests/support/files.h"
#include "tests/support/snippet.h"
#include "tests/support/style_generator.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// How many generated kernels have the compiler's instructions on every line. The others are printed.
unsigned count_confirmed(const std::string& arch, unsigned seed, unsigned count) {
  const ScratchFolder folder;
  const std::vector<std::string> kernels = generate_kernels(seed, count);
  std::string source = generated_preamble();
  for (const std::string& kernel : kernels) source += kernel;
  const std::string compiler =
      arch.starts_with("sm_") ? "nvcc" : write_clang_as_hipcc(folder, arch.size() == 6 ? 64 : 32);
  const Report report =
      lint(std::vector<Input>{{{folder.write("generated.cu", source), source}}},
           options_from(fmt::format("--arch {} --confirm={} --block 64 --grid 1 --arg n=64", arch, compiler)));
  for (const Failure& failure : report.failures) FAIL(failure.location.line << ": " << failure.message);
  for (const Finding& finding : report.findings) {
    if (finding.code != FindingCode::compiler_differs) continue;
    std::cout << kernels.at(finding.kernels.at(0)) << "=> " << finding.excerpt.line << "\n=> " << finding.message
              << "\n\n";
  }
  const auto confirmed =
      std::ranges::count(report.kernels, InstructionSource::confirmed, &KernelPrediction::instruction_source);
  std::cout << fmt::format("{}: {} of {} kernels confirmed\n", arch, confirmed, count);
  return confirmed;
}

TEST_CASE("generated kernels have the instructions that the AMD back end emits", "[slow]") {
  CHECK(count_confirmed(GENERATE("gfx942", "gfx1100"), 1, 24) == 24);
}

TEST_CASE("generated kernels have the instructions that nvcc emits", "[slow]") {
  if (!lacks_nvcc()) CHECK(count_confirmed("sm_90", 1, 60) >= 57);
}

TEST_CASE("survey of nvcc", "[.survey]") { CHECK(count_confirmed("sm_90", Catch::rngSeed(), 300) >= 285); }
TEST_CASE("survey of the AMD back end", "[.survey]") { CHECK(count_confirmed("gfx942", Catch::rngSeed(), 300) == 300); }

TEST_CASE("a confirmation says where a compiler chose other instructions") {
  const ScratchFolder folder;
  const std::string source = folder.write("it's $(a).cu",
                                          "extern __shared__ int s[];\ntemplate <int N> __global__ void k(int* d) {\n"
                                          "  d[0] = s[threadIdx.x * N] + s[threadIdx.x * N + 1];\n}\n");
  const std::string clang = write_clang_as_hipcc(folder, 64);
  const auto confirm_with = [&](const std::string& compiler) {
    return run(std::vector<std::string>{"--arch=gfx942", "--kernel=k<3>", "--confirm=" + compiler, source});
  };
  CHECK_THAT(confirm_with(clang).output, Contains("1 confirmed by the compiler") && !Contains("compiler-differs"));
  const std::string unmerging = write_script(
      folder, "other",
      "exec " + clang +
          " -Xclang -target-feature -Xclang -load-store-opt \"$@\" -O1 -mllvm -amdgpu-load-store-vectorizer=0");
  CHECK_THAT(
      confirm_with(unmerging).output,
      Contains(":3:10: note: other issues ds_read_b32 here, where lds-lint counted ds_read2_b32 [compiler-differs]"));

  const Outcome failed = confirm_with(write_script(folder, "broken", "echo 'fatal error: no licence' >&2; exit 1"));
  CHECK(failed.status == ExitStatus::failure);
  CHECK_THAT(failed.errors, Contains("no licence"));
  CHECK_THAT(failed.output, Contains("1 kernel analysed"));
  CHECK_THAT(confirm_with("/absent/hipcc").errors, Contains("cannot find /absent/hipcc"));
}

}  // namespace
}  // namespace lds::test
