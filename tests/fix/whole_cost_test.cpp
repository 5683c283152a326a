// An edit is chosen by all that it costs, and where there is none, the advice says what would help.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <catch2/catch.hpp>

#include "model/hardware/catalog.h"
#include "tests/fix/support.h"
#include "tests/support/command.h"
#include "tests/support/copies.h"
#include "tests/support/tools.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// One wave of gfx942, whose compute unit has 64 KiB.
std::string by_columns(const std::string& extents) {
  return launched("  __shared__ float tile" + extents +
                      ";\n  tile[x][1] = out[x];\n  __syncthreads();\n  out[x] = tile[1][x % 32];",
                  "64");
}

TEST_CASE("a padding that costs a block gives way to a swizzle") {
  CHECK_THAT(first_fix(by_columns("[256][32]"), "--arch gfx942").message, Contains("swizzle"));
  CHECK_THAT(first_fix(by_columns("[224][32]"), "--arch gfx942").message, Contains("pad each row"));
}

TEST_CASE("an edit that costs a block is unsafe, and says why") {
  const auto fix_for = [](const std::string& extents) {
    return first_fix(
        "#define AT(row, col) tile[row][col]\n" +
            launched("  __shared__ float tile" + extents +
                         ";\n  AT(x, n & 31) = out[x];\n  __syncthreads();\n  out[x] = AT(n & 63, x % 32);",
                     "64"),
        "--arch gfx942 --arg n=1");
  };
  CHECK_THAT(describe(fix_for("[256][32]").caveat.value()),
             Contains("1024 more bytes, so that a compute unit of gfx942 holds 1 block and not 2"));
  CHECK(verdict_on(fix_for("[224][32]")) == "safe");
}

TEST_CASE("registers limit the blocks too") {
  const OccupancyLimits h100 = find_architecture("sm_90").occupancy.value();
  CHECK(h100.blocks_that_fit(8, 8192) == 8);
  CHECK(h100.blocks_that_fit(8, 8192, 128) == 2);
  CHECK(h100.blocks_that_fit(8, 8192, 129) == 1);
  CHECK(h100.blocks_that_fit(8, h100.bytes_for(3)) == 3);
  CHECK(h100.blocks_that_fit(8, h100.bytes_for(3) + 1) == 2);
}

TEST_CASE("the registers come from AMD's back end, and on NVIDIA only from the compiler") {
  const auto registers = [](const std::string& more, const std::string& flags) {
    return first_fix(launched(transposing("[32][32]", more)), flags).effects.at(0).after.register_use;
  };
  CHECK(registers("", "--arch gfx942").value().registers < 16);
  CHECK(registers(R"(  asm volatile("v_mov_b32 v99, 0" ::: "v99");)", "--arch gfx942").value().registers >= 100);
  CHECK_FALSE(registers("", "--arch sm_90"));
}

TEST_CASE_METHOD(WorkingFolder, "with --confirm, an index is mapped in accesses that nvcc merges") {
  if (lacks_nvcc()) return;
  write("k.cu", launched("  __shared__ __align__(16) float row[256];\n  for (int i = x; i < 256; i += 32) row[i] = "
                         "out[i];\n  __syncthreads();\n  float sum = 0;\n"
                         "  for (int i = 0; i < 8; ++i) sum += row[x * 8 + i];\n  out[x] = sum;",
                         "32"));
  CHECK_THAT(lds_lint("k.cu").output, Contains("whether nvcc would merge"));
  CHECK_THAT(lds_lint("--confirm k.cu").output, !Contains("whether nvcc would merge") && !Contains("registers aside"));
}

TEST_CASE("a padding that nearly doubles an array is given only in words") {
  const Fix fix =
      first_fix(launched("  __shared__ float tile[18][18];\n  tile[y][x] = out[x];\n  __syncthreads();\n  out[x] = "
                         "tile[y + 1][x] + tile[y + 2][x + 2];",
                         "16, 16"));
  CHECK(verdict_on(fix) == "nearly-doubles");
  CHECK_THAT(fix.message, Contains("pad each row by 30"));
}

TEST_CASE("many subscripts are not mapped for a 2-way conflict") {
  const auto with_reads = [](int count, int stride) {
    std::string body =
        "  __shared__ float tile[4096];\n  tile[x * " + std::to_string(stride) + "] = out[x];\n  __syncthreads();\n";
    for (int i = 0; i < count; ++i)
      body += fmt::format("  out[{0} * 32 + x] = tile[x * {1} + {0} * 128];\n", i, stride);
    return verdict_on(first_fix(launched(body, "32")));
  };
  CHECK(with_reads(30, 2) == "too-many-subscripts");
  CHECK(with_reads(30, 8) == "safe");
  CHECK(with_reads(4, 2) == "safe");
}

TEST_CASE("the arrays of one kernel are tried together") {
  std::string body;
  for (int i = 0; i < 24; ++i)
    body += fmt::format(
        "  __shared__ float a{0}[16][16]; a{0}[y][x] = out[{0}]; __syncthreads(); out[x] += a{0}[x][y];\n", i);
  const Report report = lint_source(launched(body, "16, 16"), "--dump parses");
  CHECK(std::ranges::count(report.fixes, true, &Fix::is_allowed) == 24);
  CHECK(std::ranges::count(report.dump, '\n') == 2);
}

std::string hints_for(const std::string& body, const std::string& flags) {
  const Report report = lint_source(launched(body, "64"), flags);
  std::vector<std::string> kinds;
  for (const Fix& fix : report.fixes) {
    for (const Hint& hint : fix.hints)
      kinds.push_back(fmt::format("{} saves {}", hint.kind, hint.cycles_saved + hint.sectors_saved));
  }
  return fmt::format("{}", fmt::join(kinds, ", "));
}

TEST_CASE("a vector that is split for lack of a known alignment is pointed out, and the cure works") {
  const auto reading = [](const std::string& address) {
    return "  union Chunk { float4 v; short h[8]; };\n  __shared__ short buffer[1024];\n  ((Chunk*)buffer)[x] = "
           "((Chunk*)out)[x];\n  __syncthreads();\n"
           "  Chunk c = *(const Chunk*)" +
           address + ";\n  ((float4*)out)[x] = c.v;";
  };
  CHECK(hints_for(reading("&buffer[x * 8 + n * 2]"), "--arch gfx942") == "align-vector saves 24");
  CHECK(lint_source(launched(reading("__builtin_assume_aligned(&buffer[x * 8 + n * 2], 16)"), "64"), "--arch gfx942")
            .fixes.empty());
}

TEST_CASE("narrow reads that would be free as one wide one are pointed out") {
  const auto reading = [](const std::string& sum) {
    return "  extern __shared__ float cells[];\n  volatile float* p = cells + x * 4;\n  out[x] = " + sum +
           ";\n  out[1] = cells[(int)out[2]];";
  };
  CHECK(hints_for(reading("p[0] + p[1] + p[2] + p[3]"), "") == "merge-reads saves 24");
  CHECK(hints_for(reading("p[0]"), "").empty());
}

TEST_CASE("a misaligned tile is pointed out with the sectors that it costs") {
  const Report report = lint_body(async_copy("16 + t * 16", "t * 16"));
  CHECK(report.fixes.at(0).hints.at(0).kind == "align-tile");
  CHECK(report.fixes.at(0).hints.at(0).sectors_saved == 16);
  CHECK(lint_body(async_copy("128 + t * 16", "t * 16")).fixes.empty());
}

TEST_CASE_METHOD(WorkingFolder, "where nothing is offered, --explain lists the layouts that were tried") {
  write("k.cu", launched("  __shared__ int a[4][32];\n  atomicAdd(&a[x % 4][0], x);\n  atomicAdd(&a[0][x % 2], x);\n  "
                         "atomicAdd(&a[1][x % 2], x);\n  atomicAdd(&a[2][x % 2], x);\n  atomicAdd(&a[3][x % 2], x);\n  "
                         "atomicAdd(&a[3][x % 2 + 2], x);\n  atomicAdd(&a[3][x % 2 + 4], x);\n  atomicAdd(&a[3][x % 2 "
                         "+ 6], x);\n  __syncthreads();\n  out[x] = a[n][x];",
                         "32"));
  CHECK_THAT(lds_lint("--explain k.cu").output,
             Contains("the cheapest layouts that were tried are:\n    pad each row by 1: "));
  CHECK_THAT(lds_lint("k.cu").output, Contains("no padding or swizzle is offered") && !Contains("cheapest layouts"));
}

}  // namespace
}  // namespace lds::test
