// An edit to one kernel pays for that kernel's batch.

#include <fmt/format.h>
#include <catch2/catch.hpp>

#include "tests/support/command.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// A kernel that is large enough for a batch of its own. `statement` has `s`, `t` and `n`.
std::string large_kernel(const std::string& name, const std::string& statement) {
  std::string body = statement + "\n  int sum = s[0];";
  for (int i = 0; i < 1000; ++i) body += fmt::format(" sum = sum * sum + {};", i);
  return warp_kernel(body + " *data = sum;", name);
}

/// Lints an edited source with the cache that the first has left. Checks that the report is that of no cache.
Outcome after_edit(const std::string& first, const std::string& edited, const std::string& more_words = "",
                   const std::string& target = "sm_90") {
  const ScratchFolder cache;
  const std::string words = "--stdin-filename k.hip --no-advice --dump parses --arch " + target + " ";
  lds_lint(words, first, cache.path());
  Outcome outcome = lds_lint(words + more_words, edited, cache.path());
  CHECK(outcome.output == lds_lint("--no-cache " + words + more_words, edited).output);
  return outcome;
}

TEST_CASE("only the kernel that was edited is analysed again") {
  const auto source = [](const std::string& stride) {
    return large_kernel("a", "s[t * 2] = n;") + large_kernel("b", "s[t * " + stride + "] = n;") +
           large_kernel("c", "s[t * 4] = n;");
  };
  const std::string target = GENERATE("sm_90", "gfx942");
  const Outcome outcome = after_edit(source("8"), source("16"), GENERATE("--jobs 1", "--jobs 2"), target);
  CHECK_THAT(outcome.errors, Contains("kernel a: ") && !Contains("kernel b: ") && Contains("kernel c: "));
  CHECK_THAT(outcome.output, Contains("16-way"));
}

TEST_CASE("a kernel is analysed again if anything that its report rests on has changed") {
  const auto source = [](const std::string& top, const std::string& comment, const std::string& threads) {
    return top +
           "\n__global__ void k(int* data, int n) {\n  __shared__ int s[4096];\n  s[threadIdx.x * n * at()] = 1; // " +
           comment + "\n  __syncthreads();\n  *data = s[0];\n}\nvoid host(int* p) { k<<<1, " + threads + ">>>(p, 2); }";
  };
  const std::string helper = "__device__ int at() { return 2; }";
  const std::string first = source(helper, "old", "32");
  CHECK_THAT(after_edit(first, first + "\nint unrelated;").errors, Contains("kernel k: "));

  const auto [edited, words] = GENERATE_COPY(table<std::string, std::string>({
      {source("__device__ int at() { return 4; }", "old", "32"), ""},
      {source(helper + "\n", "old", "32"), ""},
      {source(helper, "new", "32"), ""},
      {source(helper, "old", "64"), ""},
      {first, "--arg n=8"},
      {first, "-- -G"},
  }));
  CAPTURE(edited, words);
  CHECK_THAT(after_edit(first, edited, words).errors, !Contains("kernel k: "));
}

}  // namespace
}  // namespace lds::test
