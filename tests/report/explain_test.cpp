#include <catch2/catch.hpp>

#include "analyzer/cli/run.h"
#include "tests/support/files.h"
#include "tests/support/snippet.h"

namespace lds::test {
namespace {

using Catch::Contains;

Outcome explain(const std::string& body, std::vector<std::string> words = {"--explain"}) {
  const ScratchFolder folder;
  words.insert(words.begin(), {folder.write("k.cu", kernel_with(body)), "--block=32", "--grid=4"});
  return run(words);
}

TEST_CASE("the flag --explain draws who collides and who shares a word") {
  CHECK_THAT(explain("if (t < 4) data[t] = s[t / 2 * 32 + 1];").output, Contains(R"(
  LDS on sm_90, in wave 0 of the first block, serves these lanes together: {0-3}
  word = t / 2 * 32 + 1; bank = word % 32

    lane          0   1   2   3
    threadIdx.x   0   1   2   3
    word          1   1  33  33
    bank          1   1   1   1

    bank     0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
    turn 1   . *0  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .
    turn 2   . *2  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .

  collide: lanes 0-3 need 2 turns of bank 1
  share a word (*), and are served at once: lanes 0-1 in bank 1; lanes 2-3 in bank 1
)"));
  CHECK_THAT(explain("data[t] = s[t];").output, !Contains("lane"));
}

TEST_CASE("the flag --explain finds the dearest execution in a later iteration or block") {
  CHECK_THAT(explain("_Pragma(\"unroll 1\") for (int i = 1; i < 5; ++i) { s[t * i] = 1; __syncthreads(); }").output,
             Contains("execution 4") && Contains("need 4 turns"));
  CHECK_THAT(explain("s[t << blockIdx.x] = 1;").output, Contains("at its dearest") && Contains("need 8 turns"));
}

TEST_CASE("the flag --explain=LINE says why an access is free") {
  CHECK_THAT(explain("data[t] = s[t * 3];", {"--explain=2"}).output,
             Contains("s[t * 3]: free") && Contains("each lane of a group has its banks to itself"));
  CHECK_THAT(explain("data[t] = s[7];", {"--explain=k.cu:2"}).output,
             Contains("lanes 0-31 in bank 7") && Contains("only where they want the same word"));
  CHECK_THAT(explain("((int4*)s)[t] = ((int4*)data)[t];", {"--explain=2"}).output,
             Contains("{0-7} {8-15} {16-23} {24-31}") && Contains("takes 4 cycles"));
  CHECK_THAT(explain("data[t] = s[data[t]];", {"--explain=2"}).output,
             Contains("nothing to draw: the address depends on the data") && !Contains("free"));
  const Outcome elsewhere = explain("data[t] = s[t];", {"--explain=other.cu:2"});
  CHECK(elsewhere.status == ExitStatus::failure);
  CHECK_THAT(elsewhere.errors, Contains("at line 2 of other.cu"));
}

TEST_CASE("several architectures share one table") {
  const std::string body = "((int4*)data)[t] = ((int4*)s)[t % 16 * 9 + t / 16];";
  CHECK_THAT(explain(body, {"--arch=sm_90", "--arch=gfx942"}).output, Contains(R"(
conflict cycles and ways  sm_90  gfx942
k, block 32                free      16
  2:20 reading 's'         free   2-way
)"));
  CHECK_THAT(explain(body, {"--arch=gfx942"}).output, !Contains("conflict cycles and ways"));
}

}  // namespace
}  // namespace lds::test
