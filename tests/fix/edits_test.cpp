#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "tests/fix/support.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// A file of tests/data/cases with only one of its launches, and no other kernel that would instantiate something.
std::string alone(const std::string& file, const std::string& launch) {
  std::istringstream lines(read_file(project_path("tests/data/cases/" + file)));
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    const bool is_other_launch =
        line.find("<<<") != std::string::npos && line.find(launch + "<<<") == std::string::npos;
    const bool is_other_wrapper =
        line.starts_with("__global__") && line.ends_with("}") && line.find(launch + "(") == std::string::npos;
    if (!is_other_launch && !is_other_wrapper) text += line + "\n";
  }
  return text;
}

TEST_CASE("each of the classic kernels is fixed, and a second run changes nothing") {
  const auto [file, kernel, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"ladder.cu", "transpose_tiled<32, 0>", "transpose_tiled<32, 1><<<"},
      {"ladder.cu", "transpose_tiled<16, 0>", "tile[threadIdx.x][threadIdx.y ^ (threadIdx.x & 14)]"},
      {"ladder.cu", "transpose_tiled<16, 1>", "transpose_tiled<16, 0><<<"},
      {"ladder.cu", "transpose_tiled<16, 2>", "static_assert(TILE % 16 == 0,"},
      {"widths.cu", "transpose_bytes", "transpose_block<unsigned char, 4>"},
      {"widths.cu", "transpose_halves", "transpose_block<half, 2>"},
      {"widths.cu", "transpose_doubles", "transpose_block<double, 1>"},
      {"control_flow.cu", "tree_scan<false>", "tree_scan<true><<<"},
  }));
  const std::string flags = fmt::format("--unsafe-fixes --kernel {} -- -I{}", kernel.substr(0, kernel.find('<')),
                                        project_path("tests/data/cases").string());
  INFO(kernel);
  const Edited edited(alone(file, kernel), flags);
  CHECK_THAT(edited.text, Contains(expected));
  CHECK(edited.report.applied.size() == 1);
  CHECK_FALSE(edited.has_warning());
  CHECK(Edited(edited.text, flags).text == edited.text);
}

TEST_CASE("the fixed kernels give the counters that the H100 gave") {
  const std::string file = GENERATE("fixable.cu", "fixable_tiles.cu");
  const std::string source = read_file(project_path("tests/data/cases/" + file));
  const std::string flags = "--unsafe-fixes -- -I" + project_path("tests/data/cases").string();
  const Report before = lint_source(source, "--no-advice " + flags);
  const Report after = Edited(source, flags).report;
  const auto check = [](const Report& report, const std::string& name, const std::string& conflicts,
                        const std::string& microseconds) {
    INFO(name);
    const auto kernel = std::ranges::find(report.kernels, name, &KernelPrediction::name);
    REQUIRE(kernel != report.kernels.end());
    CHECK(kernel->totals.conflict_cycles == Count::exactly(std::stoull(conflicts)));
    const TimeLowerBounds& floors = kernel->floors.value();
    CHECK(std::max(floors.shared_seconds, floors.memory_seconds) * 1e6 < std::stod(microseconds));
  };
  std::vector<Row> rows = read_measurements("h100-fixed.tsv");
  std::erase_if(rows, [&](const Row& row) { return row.at("file") != file; });
  CHECK(rows.size() == 11);
  for (const Row& row : rows) {
    check(before, row.at("kernel"), row.at("conflicts_before"), row.at("us_before"));
    if (row.at("needs_confirm") == "no")
      check(after, row.at("edited_kernel"), row.at("conflicts_after"), row.at("us_after"));
  }
}

TEST_CASE("merged reads stay unmapped beside an array that is padded") {
  const Edited edited(read_file(project_path("tests/data/cases/widths.cu")),
                      "-- -I" + project_path("tests/data/cases").string());
  CHECK_THAT(edited.text, Contains("as[8][128 + 4];") && Contains("* bs[k][col + j];"));
}

TEST_CASE("a tile of 32 gets a padding, one of 16 a swizzle, and a clean one nothing") {
  const std::string arch = GENERATE("--arch sm_90", "--arch gfx942", "--arch sm_90 --arch gfx942 --arch gfx1100");
  CHECK(Edited(launched(transposing("[32][32]")), arch).text == launched(transposing("[32][32 + 1]")));
  CHECK(Edited(launched(transposing("[32][31 + 1]")), arch).text == launched(transposing("[32][31 + 2]")));
  CHECK(Edited(launched(transposing("[32][33]")), arch).text == launched(transposing("[32][33]")));
  for (const char* extents : {"[16][16]", "[16][17]"}) {
    const Edited edited(launched(transposing(extents), "16, 16"), arch);
    CHECK_THAT(edited.text,
               Contains("tile[16][16];") && Contains("tile[y][x ^ (y & 14)] =") && Contains("tile[x][y ^ (x & 14)];"));
    CHECK_FALSE(edited.has_warning());
  }
}

TEST_CASE("a halo is not taken for padding") {
  const std::string more =
      GENERATE("  out[x] += tile[y][x + 1];", "  if (n == 7) out[x] = tile[y][16];", "  out[x] += tile[y][n];",
               "  constexpr bool kHalo = false; if (kHalo && x == 0) tile[y][16] = 0;");
  CHECK_THAT(Edited(launched(transposing("[16][17]", more), "16, 16")).text, !Contains("tile[16][16]"));
}

TEST_CASE("a square, or a pitch that has a name, is never made smaller") {
  CHECK_THAT(Edited(launched(transposing("[17][17]"), "16, 16")).text, Contains("tile[17][17"));
  CHECK_THAT(Edited("#define PITCH 17\n" + launched(transposing("[16][PITCH]"), "16, 16")).text, !Contains("PITCH -"));
}

TEST_CASE("an assumed block bars only the edit that depends on it") {
  const auto unlaunched = [](const std::string& extents) {
    return "__global__ void k(float* out) {\n  const int x = threadIdx.x, y = threadIdx.y;\n" + transposing(extents) +
           "}\n";
  };
  CHECK(Edited(unlaunched("[32][32]")).text == unlaunched("[32][32 + 1]"));
  CHECK_THAT(Edited(unlaunched("[16][16]")).text, Contains("tile[x][y ^ (x & 14)]"));
  CHECK_THAT(Edited(unlaunched("[16][17]")).text, !Contains("tile[16][16]"));
}

TEST_CASE("a macro that gives the size stays as it is, and a swizzle asserts what it needs of it") {
  CHECK(Edited("#define N 1 << 5\n" + launched(transposing("[N][N]"))).text ==
        "#define N 1 << 5\n" + launched(transposing("[N][(N) + 1]")));
  CHECK_THAT(Edited("#define N 16\n" + launched(transposing("[N][N]"), "16, 16")).text,
             Contains("static_assert(N % 16 == 0,"));
}

TEST_CASE("vectors keep their alignment") {
  const Edited edited(launched(R"(  __shared__ __align__(16) float tile[32][32];
  for (int i = 0; i < 32; i += 4) *reinterpret_cast<float4*>(&tile[x][i]) = ((float4*)out)[x + 8 * i];
  __syncthreads();
  for (int i = 0; i < 32; ++i) out[i * 32 + x] = tile[i][x];)",
                               "32"));
  CHECK_THAT(edited.text, Contains("tile[32][32 + 4];"));
  CHECK_FALSE(edited.has_warning());
}

TEST_CASE("a view through an alias keeps room for the widest vector") {
  const auto viewed_as = [](const std::string& type) {
    return Edited("using V = float;\n" + launched(transposing("[32][32]", "  out[1] = *(" + type + "*)&tile[y][0];")))
        .text;
  };
  CHECK_THAT(viewed_as("V"), Contains("tile[32][32 + 4]"));
  CHECK_THAT(viewed_as("float"), Contains("tile[32][32 + 1]"));
}

TEST_CASE("an index that must not be evaluated twice goes through a helper") {
  const Edited edited(
      launched("  __shared__ float cells[1024];\n  int at = x * 32;\n  cells[at++] = out[x];\n  __syncthreads();\n  "
               "out[at] = cells[x];",
               "32"));
  CHECK_THAT(edited.text, Contains("cells[1024 + 32];") &&
                              Contains("int cells_index(int i) { return i + (i >> 5); }") &&
                              Contains("  cells[cells_index(at++)] = out[x];"));
}

TEST_CASE("references, atomics and pointers to one element are no obstacle") {
  const std::string more =
      GENERATE("  float& own = tile[y][x]; out[1] = own;", "  atomicAdd((int*)&tile[y][x], n);",
               "  out[1] = fmaxf(tile[y][x], 1);", "  const float* p = &tile[y][x]; out[1] = *p + p[0];",
               "  auto at = [&](int i) -> float& { return tile[y][i]; }; at(x) += 1;", "  out[1] = sizeof(tile[0][0]);",
               "  { int tile = n; out[1] = tile; }", "#define AT(i, j) tile[i][j]\n  out[1] = AT(y, x);");
  INFO(more);
  CHECK(Edited(launched(transposing("[32][32]", more))).text == launched(transposing("[32][32 + 1]", more)));
}

TEST_CASE("an edit keeps the file's line ends, indentation and spacing") {
  const Edited edited(
      "__global__ void k(float* out) {\r\n\t__shared__ float t[16][16];\r\n\tint x=threadIdx.x, y=threadIdx.y;\r\n"
      "\tt[y][x]=out[y*16+x];\r\n\t__syncthreads();\r\n\tout[y*16+x]=t[x][y+0];\r\n}");
  CHECK(edited.text ==
        "__global__ void k(float* out) {\r\n\t__shared__ float t[16][16];\r\n"
        "\t// To avoid bank conflicts, t[row][col] is stored at [row][col^(row&14)].\r\n\tint x=threadIdx.x, "
        "y=threadIdx.y;\r\n"
        "\tt[y][x^(y&14)]=out[y*16+x];\r\n\t__syncthreads();\r\n\tout[y*16+x]=t[x][(y+0)^(x&14)];\r\n}");
}

TEST_CASE("a fix tells the bytes that it takes and the blocks that are left") {
  const Report report = lint_source(
      launched("  __shared__ float tile[64][96];\n  tile[x][n] = out[x];\n  __syncthreads();\n  out[x] = tile[n][x];",
               "64"),
      "--arch gfx942 --arg n=1");
  const Fix& fix = report.fixes.at(report.findings.at(0).fix.value());
  CHECK(fix.message == "pad each row by 1 (+256 bytes); that leaves no conflict in this kernel");
  CHECK_THAT(fix.details.at(0), Contains("from 66 cycles to 4;") && Contains("blocks per CU stay at 2"));
  CHECK(lint_source(launched(transposing("[32][32]")), "--no-advice").fixes.empty());
}

}  // namespace
}  // namespace lds::test
