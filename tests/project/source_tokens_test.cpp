#include <catch2/catch.hpp>

#include "analyzer/project/compile_flags.h"
#include "analyzer/project/source_tokens.h"
#include "tests/support/snippet.h"

namespace lds::test {
namespace {

using Lines = std::vector<std::string>;

TEST_CASE("directives are found under any #if, and not in comments or strings") {
  const std::string text = R"text(#include "a.h"
/*
#include "commented.h"
#define COMMENTED 1
*/
const char* text = R"(
#include "quoted.h"
)";
#if 0
  # /* why not */ include \
    <b/it's.h>
#define AT(i) tile[i] + \
  1  // no part of it
#endif
#include NAME
#define EMPTY)text";
  Lines found;
  for (const auto& [name, is_quoted] : includes_in(text))
    found.push_back((is_quoted ? "quoted " : "angled ") + name.str());
  CHECK(found == Lines{"quoted a.h", "angled b/it's.h"});
}

TEST_CASE("a launch is read from a comment, and not from a string that looks like one") {
  const auto block_of = [](const std::string& source) { return lint_source(source).kernels.at(0).block[0]; };
  const std::string kernel = "__global__ void k(char* p) { p[threadIdx.x] = 1; }";
  CHECK(block_of("// lds-lint: block=96\n/* Some\nprose. */\n" + kernel) == 96);
  CHECK(block_of("// lds-lint: block=96\r" + kernel + "\r") == 96);
  CHECK(block_of("int other;  // lds-lint: block=96\n" + kernel) == 256);
  CHECK(block_of("__global__ void k(char* p) { p[threadIdx.x] = \"// lds-lint: block=96 \"[0]; }") == 256);
}

}  // namespace
}  // namespace lds::test
