#include <catch2/catch.hpp>

#include "tests/fix/support.h"

#include <cstring>

namespace lds::test {
namespace {

using Catch::Contains;

/// The advice for a source that `--fix` must leave alone.
Fix refused(const std::string& source, const std::string& flags = "") {
  INFO(source);
  const Edited edited(source, flags);
  CHECK(edited.text == source);
  REQUIRE(edited.report.fixes.size() == 1);
  return edited.report.fixes.front();
}

std::string why_refused(const std::string& source, const std::string& flags = "") {
  return describe(refused(source, flags).refusal.value());
}

TEST_CASE("a use that depends on the layout leaves the edit to the user, who is told why") {
  const auto [more, why] = GENERATE(table<std::string, std::string>({
      {"  float* row = tile[y]; out[1] = row[n];", "at line 7 it escapes as a pointer"},
      {"  out[1] = ((float*)tile)[x * 2];", "is cast to a view"},
      {"  out[1] = (&tile[0][0])[x * 2];", "a pointer that moves on"},
      {"  out[1] = *(&tile[y][0] + n);", "a pointer that moves on"},
      {"  float& first = tile[y][0]; out[1] = (&first)[n];", "a pointer that moves on"},
      {"  float* p = &tile[y][0]; p += n; out[1] = *p;", "a pointer that changes"},
      {"  auto at = [&]() -> float& { return tile[y][0]; }; out[1] = (&at())[n];", "a pointer that moves on"},
      {"  auto next = [](float& a) { return (&a)[1]; }; out[1] = next(tile[y / 2][x]);", "is passed to 'operator()'"},
      {"  out[1] = [&first = tile[y / 2][x]] { return (&first)[1]; }();", "is kept in an object"},
      {"  struct Box { float& a; } box{tile[y / 2][x]}; out[1] = (&box.a)[1];", "is kept in an object"},
      {"  out[1] = ((float3*)&tile[y / 2][x])->z;", "is viewed as 'float3'"},
      {"  out[1] = sizeof(tile);", "has its size taken"},
      {"  out[1] = (size_t)&tile[y][x];", "has its address cast"},
      {"  out[1] = &tile[y][x] == out;", "kept or compared"},
      {"  if (&tile[y][x] < &tile[0][0] + 500) out[1] = 2;", "kept or compared"},
      {"  out[&tile[y][x] - &tile[0][0]] = 2;", "a pointer that moves on"},
      {"  memcpy(out, &tile[y / 2][x], 8);", "'memcpy'"},
      {"  asm volatile(\"ld.f32 %0, [%1+4];\" : \"=f\"(out[1]) : \"l\"(&tile[y / 2][x]));", "inline assembly"},
      {"#ifdef DEBUG\n  dump(tile);\n#endif", "line 8 names it in code that no kernel here is compiled with"},
      {"#define DUMP dump(tile)\n#ifdef DEBUG\n  DUMP;\n#endif", "line 9 names it"},
      {"  decltype(tile)* same = nullptr;", "line 7 names it"},
      {"  out[1] = tile[0][y * 32 + x];", "an index may run past its row"},
      {"  out[1] = tile[y / 2 + 1][x - 1];", "an index may run past its row"},
      {"  if (out[x] > 0 && y < 31) out[1] = tile[y][x + 1];", "an index may run past its row"},
      {"  float* p = ({ &tile[0][0]; }); out[1] = p[n];", "kept or compared"},
      {"  struct A { float* p; __device__ A(float* q) : p(q) {} }; struct B : A { using A::A; }; out[1] = "
       "B(&tile[0][0]).p[n];",
       "is kept in an object"},
      {"  auto a = [](float* p) { return p; }; auto b = [&](float* p) { return a(p); }; float* q = &tile[0][0];"
       " out[1] = *b(q) + b(q)[n];",
       "may reach other elements"},
      {"  float* p = &tile[0][0]; out[1] = *p;\n#ifdef DUMP\n  out[2] = p[n];\n#endif",
       "'p' leads into it, and is used in code"},
      {"#ifdef FLAT\n#define AT(i) (&tile[0][0])[i]\n#else\n#define AT(i) tile[i][0]\n#endif\n  out[1] = AT(n);",
       "through 'AT', which has several definitions"},
      {"  out[1] = tile[0][x + n];", "line 7 may use its first row as a flat view"},
  }));
  const Fix fix = refused(launched(transposing("[32][32]", more)));
  CHECK_THAT(describe(fix.refusal.value()), Contains(why));
  CHECK(fix.kind == Fix::Kind::layout);
  CHECK(fix.effects.at(0).after.cycles.all < fix.effects.at(0).before.cycles.all);
}

TEST_CASE("a pointer that is shown to stay within its row is no obstacle") {
  const std::string more = GENERATE("  float* row = tile[y]; out[1] = row[x];", "  out[1] = ((float*)tile)[x];",
                                    "  float* p = &tile[y][0]; p += x; out[1] = *p;", "  memcpy(out, &tile[y][0], 8);");
  CHECK(Edited(launched(transposing("[32][32]", more))).text == launched(transposing("[32][32 + 1]", more)));
}

TEST_CASE("a declaration that is not the array's own gets no safe edit") {
  const std::string uses = "  tile[y][x] = out[y * 32 + x];\n  __syncthreads();\n  out[y * 32 + x] = tile[x][y];";
  const auto [declaration, why] = GENERATE(table<std::string, std::string>({
      {"#define TILE(name) __shared__ float name[32][32]\n  TILE(tile);\n", "a macro or an alias"},
      {"#ifdef WIDE\n  __shared__ double tile[32][32];\n#else\n  __shared__ float tile[32][32];\n#endif\n",
       "line 4 names it"},
  }));
  CHECK_THAT(why_refused(launched(declaration + uses)), Contains(why));
  for (const char* shared_type : {"  using Tile = float[32][32];\n  __shared__ Tile tile;\n",
                                  "  __shared__ struct { float a[32][32]; } both;\n  auto& tile = both.a;\n"})
    CHECK(refused(launched(shared_type + uses)).caveat);
}

TEST_CASE("indices are not rewritten inside a macro, or where that would change their effects") {
  const std::string in_macro = "#define AT(i, j) tile[i][j]\n  out[1] = AT(y, x);";
  const std::string stepping = "  int i = x % 8; out[1] = tile[i++][i];";
  // The rest of shared memory is taken, so that no padding fits.
  const std::string full = "\n  __shared__ float rest[12032]; rest[x] = out[2]; __syncthreads(); out[2] = rest[x + 1];";
  CHECK_THAT(why_refused(launched(transposing("[16][16]", in_macro + full), "16, 16")), Contains("indexed by a macro"));
  CHECK_THAT(why_refused(launched(transposing("[16][16]", stepping + full), "16, 16")), Contains("side effects"));
}

TEST_CASE("an array does not grow past the capacity, or beside memory of unknown size") {
  const Fix full = refused(launched(transposing("[256][48]", "  out[1] = tile[y][47];")));
  CHECK(full.kind == Fix::Kind::none);
  CHECK_THAT(full.message, Contains("not enough shared memory left to pad each row by 1"));
  const std::string dynamic = "  extern __shared__ float more[]; more[x] = 1;";
  CHECK_THAT(why_refused(launched(transposing("[32][48]", "  out[1] = tile[y][47];" + dynamic))),
             Contains("there may be no room"));
  CHECK_THAT(Edited(launched(transposing("[32][32]", dynamic))).text,
             Contains("tile[32][32];") && Contains("tile[x][y ^ x]"));
}

/// PITCH is no knob, since the kernel also computes with it.
const std::string kTemplate =
    "template <int PITCH> __global__ void k(float* out) {\n  const int x = threadIdx.x, y = threadIdx.y;\n" +
    transposing("[64][PITCH]", "  out[PITCH] = 1;") + "}\n";

TEST_CASE("no instance is made worse for the sake of another") {
  const Fix fix =
      refused(kTemplate +
              "void f() { k<96><<<1, dim3(32, 32)>>>(0); k<95><<<1, dim3(32, 32)>>>(0); k<94><<<1, dim3(32, 32)>>>(0);"
              "k<93><<<1, dim3(32, 32)>>>(0); k<92><<<1, dim3(32, 32)>>>(0); k<90><<<1, dim3(32, 32)>>>(0); k<88><<<1, "
              "dim3(32, 32)>>>(0); k<80><<<1, dim3(32, 32)>>>(0); }");
  CHECK_THAT(fix.message, Contains("each could have its own"));
  CHECK(fix.effects.at(0).layout == "pad each row by 1");
}

TEST_CASE("an instance that --kernel leaves out makes the edit unsafe") {
  const std::string launches = "void f() { k<32><<<1, dim3(32, 32)>>>(0); k<33><<<1, dim3(32, 32)>>>(0); }";
  CHECK_THAT(describe(refused(kTemplate + launches, "--kernel k<32>").caveat.value()), Contains("it suits 'k<33>'"));
}

TEST_CASE("an instance whose launch cannot run makes the edit unsafe, since it must still compile") {
  const std::string source =
      "template <int N> __global__ void k(float* out) {\n  const int x = threadIdx.x, y = threadIdx.y;\n" +
      transposing("[192][N]") +
      "}\ntemplate <int N> void go() { k<N><<<1, dim3(N, N)>>>(0); }\nvoid f(int n) { n == 64 ? go<64>() : go<32>(); }";
  CHECK_THAT(describe(refused(source).caveat.value()), Contains("it suits 'k<64>'"));
}

TEST_CASE("what the command line says of a launch does not make an edit safe") {
  CHECK_THAT(why_refused(launched(transposing("[32][32]", "  out[1] = tile[0][n];")), "--arg n=0"),
             Contains("as a flat view"));
  CHECK_THAT(Edited(launched(transposing("[18][17]"), "17, 17"), "--block 16,16").text, !Contains("tile[18][16]"));
}

TEST_CASE("a swizzle's test of the size is not put where its names may be another's") {
  const std::string source = "constexpr int N = 16;\n__shared__ float tile[N][N];\n__shared__ float rest[12032];\n" +
                             launched(
                                 "  tile[y][x] = rest[x] = out[x];\n  __syncthreads();\n  const int N = n;\n  out[x + "
                                 "N] = tile[x][y] + rest[x + 1];",
                                 "16, 16");
  CHECK_THAT(why_refused(source), Contains("may mean something else"));
}

TEST_CASE("an edit that the second analysis does not bear out is not offered") {
  // In words, a swizzle frees the lanes whose addresses are known. In fact it would spoil the lookup by data.
  const std::string lookup = "  out[1] = tile[int(out[x]) & 31][x];";
  CHECK_THAT(why_refused(launched(transposing("[32][32]", lookup))), Contains("with the edit,"));
}

TEST_CASE("no index is mapped in accesses that nvcc merges") {
  const std::string body =
      "  __shared__ float tile[384][32];\n  tile[y][x] = out[x];\n  __syncthreads();\n  float sum = 0;\n"
      "  for (int i = 0; i < 4; ++i) sum += tile[x][y % 8 * 4 + i];\n  out[x] = sum;";
  CHECK_THAT(why_refused(launched(body)), Contains("whether nvcc would merge"));

  const auto flat = [](const std::string& reads) {
    return launched(
        "  __shared__ __align__(16) float row[256];\n  for (int i = x; i < 256; i += 32) row[i] = out[i];\n"
        "  __syncthreads();\n  float sum = 0;\n" +
            reads + "\n  out[x] = sum;",
        "32");
  };
  CHECK_THAT(why_refused(flat("  for (int i = 0; i < 8; ++i) sum += row[x * 8 + i];")),
             Contains("whether nvcc would merge"));
  CHECK_THAT(
      why_refused(flat("  *(float4*)out = *(float4*)&row[4];\n  for (int i = 0; i < 8; ++i) sum += row[x * 8 + i];")),
      Contains("whether nvcc would merge"));
  CHECK_FALSE(Edited(flat("  for (int i = 0; i < 8; i += 4) { float4 v = *(float4*)&row[x * 8 + i]; sum += v.x * v.y + "
                          "v.z * v.w; }"))
                  .has_warning());
}

TEST_CASE("a second mapping is not stacked on the first") {
  std::string source = Edited(launched(transposing("[16][16]"), "16, 16")).text;
  source.replace(source.find("tile[x][y ^ (x & 14)]"), std::strlen("tile[x][y ^ (x & 14)]"), "tile[x][y]");
  const Edited again(source);
  CHECK_THAT(again.text, !Contains(") ^ ("));
}

TEST_CASE("a known pattern is named, and where no layout helps that is said") {
  const Fix structs =
      refused(launched("  __shared__ float4 items[32];\n  items[x] = ((float4*)out)[x];\n  __syncthreads();\n  out[x] "
                       "= items[31 - x].y;",
                       "32"));
  CHECK(structs.pattern == "an array of structs");
  CHECK(structs.effects.at(0).after.cycles.conflicts == 0);

  const Fix tree =
      refused(launched("  extern __shared__ float a[];\n  for (int s = 1; s < 256; s *= 2) { if (2 * s * x < 256) a[2 "
                       "* s * x] += a[2 * s * x + s]; __syncthreads(); }",
                       "256"));
  CHECK(tree.pattern == "an interleaved reduction or scan");

  const Fix atomics = refused(
      launched("  __shared__ int a[4];\n  atomicAdd(&a[x % 4], n);\n  __syncthreads();\n  out[x] = a[0];", "32"));
  CHECK(atomics.kind == Fix::Kind::none);
  CHECK(atomics.pattern == "atomics on one word");

  CHECK(refused(launched("  extern __shared__ float a[];\n  a[x * 32] = 1;", "32")).pattern.empty());
}

}  // namespace
}  // namespace lds::test
