// Which edits are safe. Each test has its cases in pairs: one that could break, and the nearest one that cannot.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/fix/support.h"
#include "tests/support/command.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// "safe", or the kind of the caveat.
std::string safety_of(const std::string& source, const std::string& flags = "") {
  const Report report = lint_source(source, flags);
  if (report.fixes.empty() || report.fixes.front().kind != Fix::Kind::edit) return "no edit";
  const std::optional<Caveat>& caveat = report.fixes.front().caveat;
  return caveat ? std::string(name_of(caveat->kind)) : "safe";
}

/// For the transpose with some more statements, and some text above it.
std::string safety_with(const std::string& more, const std::string& above = "", const std::string& flags = "") {
  return safety_of(above + "\n" + launched(transposing("[32][32]", more)), flags);
}

/// The text of one build, and that of another.
std::string twins(const std::string& plain, const std::string& other) {
  return "\n#ifdef OTHER\n" + other + "\n#else\n" + plain + "\n#endif\n";
}

constexpr auto kSettable = "#ifndef N\n#define N 8\n#endif";

TEST_CASE("the everyday transposes are safe, with or without a launch") {
  const std::string side = GENERATE("16", "32");
  const std::string arch = GENERATE("--arch sm_90", "--arch gfx942");
  const std::string source = "#define TILE " + side + "\n" + launched(transposing("[TILE][TILE]"), "TILE, TILE");
  CHECK(safety_of(source, arch) == "safe");
  CHECK(safety_of(source.substr(0, source.find("void host")), arch) == "safe");
}

TEST_CASE("each edit of the measured kernels in fixable.cu is safe, unless it costs a block") {
  const Report report = lint_source(read_file(project_path("tests/data/cases/fixable.cu")));
  CHECK(std::ranges::count(report.fixes, true, &Fix::is_allowed) == 10);
  CHECK(std::ranges::count(report.fixes, "costs-block", verdict_on) == 1);
}

TEST_CASE("an index must stay within its row for any argument and any data") {
  const std::string arch = GENERATE("--arch sm_90", "--arch gfx942");
  const auto check = [&](const std::string& unsafe, const std::string& safe) {
    CHECK(safety_with(unsafe, "", arch) == "index-may-overrun");
    CHECK(safety_with(safe, "", arch) == "safe");
  };
  check("out[1] = tile[y][n];", "out[1] = tile[y][n & 31];");
  check("out[1] = tile[y][(unsigned)out[x] % 33];", "out[1] = tile[y][(unsigned)out[x] % 32];");
  check("if (n < 32) out[1] = tile[y][n];", "if (n >= 0 && n < 32) out[1] = tile[y][n];");
  check("for (int i = 0; i < n % 64; i += 8) out[i] = tile[y][i];",
        "for (int i = 0; i < min(n, 32); i += 8) out[i] = tile[y][i];");
  check("out[1] = tile[y][x / 2 + (n & 31)];", "out[1] = tile[y][x / 2 + (n & 15)];");
  check("if (blockIdx.x == 9) out[1] = tile[y / 2][x + 1];", "if (blockIdx.x == 9) out[1] = tile[n][x];");
  check("if (false) out[1] = tile[1][40];", "if (false) out[1] = tile[1][31];");
}

TEST_CASE("the launches of the source count, whatever the command line says") {
  const std::string source = launched(transposing("[64][32]"), "64, 16");
  CHECK(safety_of(source, "--block 32,16") == "index-may-overrun");
  CHECK(safety_of(launched(transposing("[64][32]"), "32, 8"), "--block 32,16") == "safe");
  const std::string fixed_argument = launched(transposing("[32][32]", "out[1] = tile[y][n];"));
  CHECK(safety_of(fixed_argument, "--arg n=3") == "index-may-overrun");
}

TEST_CASE("nothing behind an index or the declaration may come from a macro that a build can set") {
  const std::string use = GENERATE(
      "out[1] = tile[y][N];", "const int c = N; out[1] = tile[y][c];", "int c = 0; c += N; out[1] = tile[y][c];",
      "for (int i = 0; i < N; ++i) out[i] = tile[y][i];", "if (N > 9) out[1] = tile[y][x + 8];",
      "if (x < N) out[1] = tile[y][x + 8];", "auto at = [&](int c) { return tile[y][c]; }; out[1] = at(N);",
      "int c = 0; auto step = [&] { ++c; }; for (int i = 0; i < N; ++i) step(); out[1] = tile[y][c];",
      "struct S { static __device__ int f() { return N; } }; out[1] = tile[y][S::f()];");
  INFO(use);
  CHECK(safety_with(use, kSettable) == "settable-macro");
  CHECK(safety_with(use, "", "-- -DN=8") == "settable-macro");
  CHECK(safety_with(use, "#define N 8") == "safe");
}

TEST_CASE("a guard that keeps an index within its row must be the same in every build") {
  const std::string guarded = "if ((unsigned)n < N) out[1] = tile[y][n];";
  CHECK(safety_with(guarded, kSettable) == "settable-macro");
  CHECK(safety_with(guarded, "#define N 8") == "safe");
  const auto optional = [](const std::string& text) { return "\n#ifndef OTHER\n" + text + "\n#endif\n"; };
  CHECK(safety_with(optional("if ((unsigned)n < 32)") + "out[1] = tile[y][n];") == "conditional-code");
  CHECK(safety_with("int c = 0; if (n) c = 20;" + optional("else") + "c += 20; out[1] = tile[y][c];") ==
        "conditional-code");
  CHECK(safety_with(optional("if (n) out[2] = 0;") + "out[1] = tile[y][x];") == "safe");
}

TEST_CASE("a macro that does not reach the array may be set") {
  CHECK(safety_with("if (x < N) out[y * N] = tile[y][x] * N;", kSettable) == "safe");
  CHECK(safety_with("for (int i = 0; i < N; ++i) out[i] = tile[y][x];", kSettable) == "safe");
  CHECK(safety_with("out[1] = tile[y][half_of(x)];", twins("#define HD __device__", "#define HD") +
                                                         "HD int half_of(int x) { return x / 2; }") == "safe");
}

TEST_CASE("a template argument and a block are followed into the host code") {
  const std::string kernel =
      "template <int W> __global__ void k(float* out) { const int x = threadIdx.x, y = threadIdx.y;\n" +
      transposing("[32][W]") + "}\n";
  const auto with_host = [&](const std::string& above, const std::string& host) {
    return safety_of(above + "\n" + kernel + "void host(float* p) {\n" + host + "\n}");
  };
  CHECK(with_host(kSettable, "k<N * 4><<<1, dim3(32, 32)>>>(p);") == "settable-macro");
  CHECK(with_host(kSettable, "dim3 block(32, 32); block.x = N * 4; k<32><<<1, block>>>(p);") == "settable-macro");
  CHECK(with_host(kSettable, "auto* f = k<32>; f<<<1, dim3(N * 4, 32)>>>(p);") == "settable-macro");
  CHECK(with_host(kSettable, "auto* f = k<32>; f<<<N, dim3(32, 32)>>>(p);") == "safe");
  CHECK(with_host(kSettable, "cudaLaunchConfig_t c = {1, dim3(N * 4, 32)}; cudaLaunchKernelEx(&c, k<32>, p);") ==
        "settable-macro");
  CHECK(with_host(kSettable, "if (N > 8) k<32><<<1, dim3(64, 16)>>>(p); else k<32><<<1, dim3(32, 32)>>>(p);") ==
        "settable-macro");
  CHECK(with_host(kSettable, "bool wide = N > 8; dim3 b(32, 32); if (wide) b = dim3(64, 16); k<32><<<1, b>>>(p);") ==
        "settable-macro");
  CHECK(with_host("", "k<32><<<1, p ? dim3(32, 32) : dim3(32, 8)>>>(p);") == "safe");
  CHECK(with_host("", "k<32><<<1, p ? dim3(32, 32) : dim3(64, 16)>>>(p);") == "no edit");
  const std::string either = "dim3 b = p ? dim3(32, 32) : dim3(64, 16); ";
  for (const std::string& block : {
           either + "if (N < 9 && !p) return;",
           either + "auto check = [&] { if (N < 9 && b.x > 32) exit(1); }; check();",
           std::string("int w = rand(); dim3 b(w, 16); if (w != N * 4) return;"),
           std::string("int w = rand(); dim3 b(w, 16); switch (w) { case N * 4: break; default: return; }"),
           std::string("dim3 b(32, 32); auto widen = [&] { b = dim3(64, 16); }; if (N > 8) widen();"),
           std::string("dim3 b(32, 32); unsigned* x = &b.x; *x = N * 4;"),
           std::string("struct S { mutable int x = 32; void f() const { x = N * 4; } } s; s.f(); dim3 b(s.x, 32);"),
       }) {
    INFO(block);
    CHECK(with_host(kSettable, block + "k<32><<<1, b>>>(p);") == "settable-macro");
  }
  CHECK(with_host(kSettable,
                  "struct S { int x; void go(float* p) { x = N * 4; k<32><<<1, dim3(x, 32)>>>(p); } } s; s.go(p);") ==
        "settable-macro");
  CHECK(with_host(kSettable, "if (N > 4) k<32><<<1, dim3(32, 32)>>>(p);") == "safe");
  CHECK(with_host(kSettable, "k<32><<<N, dim3(32, 32)>>>(p + N);") == "safe");
  CHECK(with_host("", "dim3 b(32, 32);" + twins("k<32><<<1, b>>>(p);", "k<32><<<1, 64>>>(p);")) == "conditional-code");
  CHECK(with_host("", "dim3 b(32, 32);" +
                          twins("k<32><<<1, b>>>(p);", "hipLaunchKernelGGL((k<32>), 1, b, 0, 0, p);")) == "safe");
  CHECK(with_host("", "dim3 b(32, 32);" + twins("", "b.x = 64;") + "k<32><<<1, b>>>(p);") == "conditional-code");
  CHECK(with_host("", "dim3 b(32, 32);" + twins("", "printf(\"%d\", b.x);") + "k<32><<<1, b>>>(p);") == "safe");
}

TEST_CASE("a block is followed through all that the host's code is followed through") {
  const std::string host =
      GENERATE("struct I { int n; I(); }; I::I() : n(N * 4) {} struct C { I i; }; void f() { C c; L(c.i.n); }",
               "struct I { int n; I(); }; I::I() : n(N * 4) {} const I i; void f() { L(i.n); }",
               "struct C { static const int n; }; const int C::n = N * 4; void f() { C c; L(c.n); }",
               "void g(int n) { L(n); } void f() { auto* chosen = g; chosen(N * 4); }",
               "void g(int n) { L(n); } void f() { auto* chosen = g; if (N > 8) chosen(64); chosen(32); }",
               "#include <functional>\nvoid f() { std::function<void(int)> g = [](int n) { L(n); }; g(N * 4); }",
               "struct C { int n; }; void f() { C c{32}; auto& [n] = c; n = N * 4; L(c.n); }",
               "void f() { int n = 32; switch (8) { case N: break; default: n = 64; } L(n); }",
               "void f() { int n = 32; switch (0) { default: if (N == 8) break; n = 64; } L(n); }");
  INFO(host);
  const std::string source = "\n__global__ void k(float* out) { const int x = threadIdx.x, y = threadIdx.y;\n" +
                             transposing("[32][32]") + "}\n#define L(width) k<<<1, dim3(width, 16)>>>(nullptr)\n" +
                             host;
  CHECK(safety_of(kSettable + source) == "settable-macro");
  CHECK(safety_of("#define N 8" + source) == "safe");
}

TEST_CASE("a helper or a type with a twin is unsafe") {
  const std::string put = "__device__ void put(float* to) { *to = 1; }";
  const std::string wide = "__device__ void put(float* to) { *(float4*)to = {}; }";
  CHECK(safety_with("put(&tile[y][x]);", twins(put, wide)) == "conditional-code");
  CHECK(safety_with("put(&tile[y][x]);", "template <class T> __device__ void put(T* to) { *to = 1; }" +
                                             twins("", wide)) == "conditional-code");
  CHECK(safety_with("put(&tile[y][x]);", put + twins("", "__device__ void other(float*) {}")) == "safe");
  CHECK(safety_with("out[1] = GET(tile[y][x]);", twins("#define GET(e) e", "#define GET(e) (&e)[1]")) ==
        "settable-macro");
  CHECK(safety_with("out[1] = tile[y][kLast];", twins("enum { kFirst, kLast };", "enum { kFirst = 40, kLast };")) ==
        "conditional-code");
}

TEST_CASE("a branch in the kernel is harmless if it only adds statements that leave the indices alone") {
  const auto with_branch = [](const std::string& text) {
    return safety_with("int c = x; float v = 0;" + twins("", text) + "out[1] = v + tile[y][c]; done:;",
                       "#define FLAT(n) ((float*)ti##n)");
  };
  CHECK(with_branch("c += 8;") == "conditional-code");
  CHECK(with_branch("int& r = c; ++r;") == "conditional-code");
  CHECK(with_branch("goto done;") == "conditional-code");
  CHECK(with_branch("v = FLAT(le)[x];") == "conditional-code");
  CHECK(with_branch("for (; n; --n)") == "conditional-code");
  CHECK(with_branch("#include \"more.h\"") == "conditional-code");
  CHECK(with_branch("v = fmaxf(out[c + 1], 0); printf(\"%d\", c);") == "safe");
  CHECK(with_branch("if (n == 0) return;") == "safe");
  CHECK(safety_with("int c = x;\n#if 0\nc += 8;\n#endif\nout[1] = tile[y][c];") == "safe");
}

TEST_CASE("an index is followed through pointers, and through macros that are empty in this build") {
  const std::string through_pointer = "int c = 0; int* p = &c; *p += N; out[1] = tile[y][c];";
  CHECK(safety_with(through_pointer, kSettable) == "settable-macro");
  CHECK(safety_with(through_pointer, "#define N 8") == "safe");
  CHECK(safety_with("int c = x; out[1] = tile[y][c] + GET(out[c + 1]);",
                    twins("#define GET(e) (e)", "#define GET(e) __ldg(&(e))")) == "safe");
  const std::string step = "int c = x; STEP(c); out[1] = tile[y][c];";
  CHECK(safety_with(step, twins("#define STEP(v)", "#define STEP(v) v += 8")) == "conditional-code");
  CHECK(safety_with(step, twins("#define STEP(...)", R"(#define STEP(...) printf("%d", __VA_ARGS__))")) == "safe");
  CHECK(safety_with("float* p = &tile[y][x]; *p = 1; SHOW(p);",
                    twins("#define SHOW(p)", "#define SHOW(p) out[0] = p[32]")) == "conditional-code");
}

TEST_CASE("a name may not get another meaning in another build") {
  const std::string use = "out[1] = tile[y][x + off];";
  const std::string both = "namespace a { constexpr int off = 0; } namespace b { constexpr int off = 8; }";
  CHECK(safety_with(use, both + twins("using namespace a;", "using namespace b;")) == "conditional-code");
  CHECK(safety_with(use, both + "using namespace a;" + twins("", "using namespace std;")) == "safe");
  CHECK(safety_with(use, "constexpr int off = 8;\n#define off 0" + twins("", "#undef off")) == "settable-macro");
  CHECK(safety_with("out[1] = tile[y][CAT(N, )];", std::string(kSettable) + "\n#define CAT(a, b) a##b") != "safe");
  CHECK(safety_with("out[1] = tile[y][n::get()];", "constexpr int off = 0; namespace n {" +
                                                       twins("", "constexpr int off = 40;") +
                                                       "__device__ int get() { return off; } }") == "conditional-code");
  const std::string wrapped = "struct I { int v; }; __device__ int operator+(I a, long) { return a.v; }";
  CHECK(safety_with("out[1] = tile[y][I{x} + 8];",
                    wrapped + twins("", "__device__ int operator+(I a, int b) { return a.v + b; }")) ==
        "conditional-code");
  CHECK(safety_with("out[1] = tile[y][I{x} + 8];", wrapped) == "safe");
}

TEST_CASE("the branch that an instance's `if constexpr` discards counts, if a build can choose it") {
  const auto with_branch = [](const std::string& text) {
    return safety_of(
        std::string(kSettable) +
        "\ntemplate <int W> __global__ void k(float* out) { const int x = threadIdx.x, y = threadIdx.y;\n" +
        transposing("[32][32]", "int c = x; if constexpr (W > 8) { " + text + " } out[1] = tile[y][c];") +
        "}\nvoid host(float* p) { k<N><<<1, dim3(32, 32)>>>(p); }");
  };
  CHECK(with_branch("c += 8;") == "settable-macro");
  CHECK(with_branch("__shared__ float more[11264];") == "settable-macro");
  CHECK(with_branch("out[c] = 1;") == "safe");
}

TEST_CASE("another build may not have another instance of the kernel") {
  const std::string source =
      "template <class T> __global__ void k(float* out) { const int x = threadIdx.x, y = threadIdx.y;\n"
      "__shared__ T tile[32][32]; tile[y][x] = out[x]; __syncthreads(); out[x] = tile[x][y]; }\n"
      "void host(float* p) { k<float><<<1, dim3(32, 32)>>>(p); }";
  CHECK(safety_of(source + twins("", "template __global__ void k<double>(float*);")) == "conditional-code");
  CHECK(safety_of(source + twins("", "void* address() { return (void*)k<float>; }")) == "safe");
}

TEST_CASE_METHOD(WorkingFolder, "a header that only another build includes counts like that build's own text") {
  const auto with_header = [&](const std::string& header, const std::string& include) {
    write("other.h", header);
    write("k.cu", "#define OFF 0\n#define MORE()\n" + include + "\n" +
                      launched(transposing("[32][32]", "MORE(); out[1] = tile[y][x + OFF];")));
    return !lds_lint("--diff k.cu").output.empty();
  };
  const std::string include = twins("", "#include \"other.h\"");
  CHECK(with_header("int unrelated();", include));
  CHECK(!with_header("#undef OFF\n#define OFF 8", include));
  CHECK(!with_header("#undef MORE\n#define MORE() out[0] = ((float*)tile)[40]", include));
  CHECK(!with_header("#undef MORE\n#define MORE() __shared__ float more[11264]", include));
  CHECK(with_header("#ifndef OTHER_H\n#define OTHER_H\n#undef OFF\n#define OFF 0\n#endif", "#include \"other.h\""));
  CHECK(!with_header("#ifndef HAVE_SETTINGS\n#define HAVE_SETTINGS\n#undef OFF\n#define OFF 0\n#endif",
                     "#include \"other.h\""));
  CHECK(!with_header("#undef OFF\n#define OFF 0", "#define CONFIG \"other.h\"\n#include CONFIG"));
}

TEST_CASE("a conditional around the whole kernel is harmless, and so is an include guard") {
  const std::string kernel = launched(transposing("[W][W]"));
  CHECK(safety_of("#ifndef OFF\n#define W 32\n" + kernel + "#endif\n") == "safe");
  CHECK(safety_of("#ifndef OFF\n#define W 32\n#endif\n" + kernel) == "settable-macro");
}

TEST_CASE("a term is dropped only if the kernel has no other use for it") {
  const auto with_halo = [](const std::string& more) {
    return safety_of("constexpr int K = 1;\n" + launched(transposing("[16][16 + K]", more), "16, 16"));
  };
  CHECK(with_halo("for (int i = 0; i < K; ++i) out[i] = tile[y][x + i];") == "dropped-term");
  CHECK(with_halo("") == "safe");
}

TEST_CASE("an array that grows must fit in every build") {
  CHECK(safety_with("__shared__ float unread[11264]; unread[x] = 1;") == "unoptimised-size");
  CHECK(safety_with("__shared__ float unread[11232]; unread[x] = 1;") == "safe");
  CHECK(safety_with("__shared__ float more[N]; more[x % 8] = 1;", kSettable) == "settable-macro");
  CHECK(safety_with(twins("", "__shared__ float more[11264];")) == "conditional-code");
  CHECK(safety_with("log_it();", twins("__device__ void log_it() {}",
                                       "__device__ void log_it() { __shared__ float more[11264]; }")) ==
        "conditional-code");
}

TEST_CASE("an array that grows must not move a neighbour that needs more alignment than it declares") {
  const auto beside = [](const std::string& declaration) {
    // A subscript in a macro rules out a swizzle, which would not grow the array.
    return safety_of(
        "#define FIRST tile[y][x]\n" +
        launched(transposing(
            "[34][32]", declaration + " out[2] = FIRST; ((float2*)next)[x] = {}; __syncthreads(); out[1] = next[x];")));
  };
  CHECK(beside("__shared__ float next[128];") == "neighbour-alignment");
  CHECK(beside("__shared__ __align__(16) float next[128];") == "safe");
}

TEST_CASE("an edit keeps to the standard, and brackets a macro that another build defines otherwise") {
  const std::string body =
      "__shared__ float tile[16][16];\n"
      "tile[(threadIdx.y * blockDim.x + threadIdx.x) / 16][threadIdx.x] = out[x]; __syncthreads(); out[x] = "
      "tile[x][y];";
  CHECK_THAT(Edited(launched(body, "16, 16")).text, Contains("auto tile_at"));
  CHECK_THAT(Edited(launched(body, "16, 16"), "-- -std=c++11").text, !Contains("auto") && Contains(" ^ "));
  const std::string with_macro = twins("#define ROW y", "#define ROW y ^ 1") +
                                 launched(transposing("[16][16]", "out[1] = tile[ROW][x];"), "16, 16");
  CHECK_THAT(Edited(with_macro, "--unsafe-fixes").text, Contains("tile_at(ROW, x)"));
  CHECK_THAT(Edited(with_macro, "--unsafe-fixes -- -std=c++11").text, Contains("((ROW) & "));
}

TEST_CASE_METHOD(WorkingFolder, "every file that includes the edited one must be analysed") {
  const std::string kernel = launched(transposing("[32][32]"));
  const std::string name = GENERATE("kernel.cu", "kernel.cuh");
  write(name, kernel);
  write("a.cu", "#include \"" + name + "\"\n");
  write("b.cu", "#include \"" + name + "\"\n");
  CHECK_THAT(lds_lint("--fix a.cu").output, Contains("check that it suits b.cu"));
  CHECK(read_file(name) == kernel);
  CHECK(lds_lint("--fix .").status == ExitStatus::clean);
  CHECK_THAT(read_file(name), Contains("32 + 1"));
}

TEST_CASE_METHOD(WorkingFolder, "an includer whose launch has the same cycles is still checked for itself") {
  write("kernel.cuh", launched(transposing("[ROWS][32]")));
  write("a.cu", "#define ROWS 32\n#include \"kernel.cuh\"\n");
  write("b.cu", "#define ROWS 384\n#include \"kernel.cuh\"\n");
  CHECK_THAT(lds_lint("--fix .").output, Contains("unsafe: check that it suits b.cu"));
}

TEST_CASE_METHOD(WorkingFolder, "an unsafe edit is shown, and made only with --unsafe-fixes") {
  const std::string source = launched(transposing("[32][32]", "out[1] = tile[y][n];"));
  write("k.cu", source);
  CHECK_THAT(
      lds_lint("k.cu").output,
      Contains("32 + 1") && Contains("this edit is unsafe: check that the index at k.cu:7 stays within its row"));
  const nlohmann::json fix = nlohmann::json::parse(lds_lint("--format json k.cu").output).at("fixes").at(0);
  CHECK(fix.at("safety") == "unsafe");
  CHECK(fix.at("caveat_kind") == "index-may-overrun");
  CHECK_THAT(lds_lint("--format sarif k.cu").output, !Contains("artifactChanges"));
  CHECK_THAT(lds_lint("--format sarif --unsafe-fixes k.cu").output, Contains("artifactChanges"));
  CHECK(lds_lint("--diff k.cu").output.empty());
  CHECK(lds_lint("--fix k.cu").status == ExitStatus::findings);
  CHECK(read_file("k.cu") == source);
  CHECK_THAT(lds_lint("--diff --unsafe-fixes k.cu").output, Contains("+  __shared__ float tile[32][32 + 1];"));
  CHECK(lds_lint("--fix --unsafe-fixes k.cu").status == ExitStatus::clean);
}

}  // namespace
}  // namespace lds::test
