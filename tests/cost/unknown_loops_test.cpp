#include <catch2/catch.hpp>

#include "tests/support/snippet.h"

namespace lds::test {
namespace {

const std::string kColumn = "{ s[t * 32] = 1; __syncthreads(); }";

TEST_CASE("an iteration of a loop of unknown length has an exact cost") {
  const std::string loop = GENERATE("for (int i = 0; i < n; ++i)", "for (int i = t; i < n; i += 32)", "while (n-- > 0)",
                                    "while (*(volatile int*)data)");
  const KernelPrediction kernel =
      predict("s[t] = 0; __syncthreads();\n_Pragma(\"unroll 1\") " + loop + kColumn, "--block 64");
  REQUIRE(kernel.loops.size() == 1);
  CHECK(kernel.loops[0].location.line == 3);
  CHECK(kernel.loops[0].per_iteration.all == Count::exactly(64));
  CHECK(kernel.loops[0].per_iteration.conflicts == Count::exactly(62));
  CHECK(kernel.outside_loops.conflicts == Count::exactly(0));
}

TEST_CASE("each of two nested loops has its own cost, and a known loop multiplies it") {
  const KernelPrediction kernel = predict(
      "_Pragma(\"unroll 1\") for (int j = 0; j < data[0]; ++j) { s[t * 2] = 1; __syncthreads();\n"
      "_Pragma(\"unroll 1\") for (int i = 0; i < n; ++i) _Pragma(\"unroll 1\") for (int k = 0; k < 5; ++k)" +
      kColumn + "}");
  REQUIRE(kernel.loops.size() == 2);
  CHECK(kernel.loops[0].per_iteration.all == Count::exactly(2));
  CHECK(kernel.loops[1].per_iteration.all == Count::exactly(160));
}

TEST_CASE("an inner loop that the first wave skips is still the inner one") {
  const KernelPrediction kernel = predict(
      "_Pragma(\"unroll 1\") for (int j = 0; j < data[0]; ++j) { __syncthreads();\n"
      "if (t >= 32) _Pragma(\"unroll 1\") for (int i = 0; i < n; ++i) ((volatile int*)s)[t * 32] = 1; }",
      "--block 64");
  REQUIRE(kernel.loops.size() == 1);
  CHECK(kernel.loops[0].per_iteration.conflicts == Count::exactly(31));
}

TEST_CASE("iterations that differ have no one cost") {
  const std::string body =
      GENERATE("s[t * (i % 2 + 1)] = 1;", "if (data[i]) s[t * 32] = 1;", "s[t * i * i % 1024] = 1;");
  const KernelPrediction kernel =
      predict("_Pragma(\"unroll 1\") for (int i = 0; i < n; ++i) {" + body + "__syncthreads(); }");
  REQUIRE(kernel.loops.size() == 1);
  CHECK_FALSE(kernel.loops[0].per_iteration.all.is_exact());
}

TEST_CASE("a loop of known length is no open loop") {
  CHECK(predict("for (int i = 0; i < 999; ++i)" + kColumn).loops.empty());
}

TEST_CASE("what follows a loop that may not run is still only possible") {
  const KernelPrediction kernel =
      predict("if (data[0]) { _Pragma(\"unroll 1\") do {s[t] = 1; __syncthreads(); } while (n-- > 0); s[t * 2] = 2; }");
  CHECK(kernel.outside_loops.conflicts == Count{0, 1});
}

TEST_CASE("an access has its text and the lanes of its worst execution, unless data decide them") {
  const SharedAccess access = predict("s[t * 2 + 7] = 1;").accesses.at(0);
  CHECK(access.text == "s[t * 2 + 7]");
  REQUIRE(access.example);
  CHECK(std::tuple(access.example->lanes, access.example->offsets.at(0), access.example->offsets.at(31)) ==
        std::tuple(first_lanes(32), 0, 248));
  CHECK_FALSE(predict("s[data[t]] = 1;").accesses.at(0).example);
}

}  // namespace
}  // namespace lds::test
