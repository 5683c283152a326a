#include <catch2/catch.hpp>
#include <filesystem>

#include "tests/support/command.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

using Catch::Contains;

const std::string kFixable =
    warp_kernel("__shared__ int a[32][PITCH];\na[t][0] = n; __syncthreads(); data[t] = a[0][t];");

TEST_CASE_METHOD(WorkingFolder, "standard input is linted as its file, with that file's headers and config") {
  add("src/.lds-lint.yaml", "architectures: gfx1100");
  add("src/pitch.h", "#define PITCH 32");
  if (GENERATE(false, true)) add("src/a.cu", "stale");
  const std::string source = "#include \"pitch.h\"\n" + kFixable;
  CHECK_THAT(lds_lint("--stdin-filename src/a.cu", source).output,
             Catch::StartsWith("src/a.cu:5:1: warning") && Contains("gfx1100"));
  const Outcome fixed = lds_lint("--fix --stdin-filename src/a.cu -", "\xEF\xBB\xBF" + source);
  CHECK_THAT(fixed.output, Catch::StartsWith("\xEF\xBB\xBF#include") && Contains("a[32][PITCH + 1]"));
  CHECK(fixed.status == ExitStatus::clean);
  CHECK((!std::filesystem::exists("src/a.cu") || read_file("src/a.cu") == "stale"));
  add("src/.lds-lint.yaml", "nonsense");
  CHECK(lds_lint("--fix --stdin-filename src/a.cu", source).output == source);
  CHECK_THAT(lds_lint("-", source).errors, Contains("give --stdin-filename"));
}

TEST_CASE_METHOD(WorkingFolder, "a fix of standard input leaves its headers alone") {
  add("k.cuh", "#define PITCH 32\n" + kFixable);
  CHECK(lds_lint("--fix --stdin-filename a.cu", "#include \"k.cuh\"").output == "#include \"k.cuh\"");
  CHECK(read_file("k.cuh") == "#define PITCH 32\n" + kFixable);
}

TEST_CASE_METHOD(WorkingFolder, "a changed header is linted through its includers") {
  add(".git/HEAD", "");
  add("include/k.cuh", "template <int N> __global__ void t() { extern __shared__ int s[]; s[threadIdx.x * N] = 1; }");
  add("include/all.h", "#include \"k.cuh\"");
  add("src/a.cu", "#include \"../include/all.h\"\n" + warp_kernel("s[t * 2] = 1;") + "void f() { t<8><<<1, 32>>>(); }");
  add("host.cpp", "#include <absent>\nint main() {}");
  CHECK(lds_lint("include/k.cuh").status == ExitStatus::clean);
  CHECK_THAT(lds_lint("--changed include/k.cuh host.cpp").output, Contains("8-way") && !Contains("host.cpp"));
  CHECK(lds_lint("--changed host.cpp").output == "0 kernels analysed\n");
  CHECK(lds_lint("--changed absent.cu").status == ExitStatus::failure);
}

TEST_CASE_METHOD(WorkingFolder, "a changed helper is linted through its callers, whatever else of them is broken") {
  add("put.cuh", "__device__ void put(int* s) {\n  s[threadIdx.x * 32] = 1;  // lds-lint: expect ways<=2\n}");
  add("a.cu", "#include \"put.cuh\"\n" + warp_kernel("put(s);") + "__global__ void broken() { absent(); }");
  CHECK(lds_lint("--changed put.cuh").status == ExitStatus::findings);
  CHECK_THAT(lds_lint("put.cuh").output, !Contains("pins nothing"));
}

TEST_CASE_METHOD(WorkingFolder, "a changed kernel or launch brings the file with the other, and no namesake") {
  add("kernel.cu",
      "extern __shared__ int s[];\n__global__ void __launch_bounds__(64) k() { s[threadIdx.x * 32 + threadIdx.y] = 1; "
      "}");
  add("launch.cu", "__global__ void k();\nvoid f() { k<<<1, dim3(WIDTH, 32 / WIDTH)>>>(); }");
  add("other.cu", warp_kernel("s[t * 2] = 1;", "kk"));
  CHECK(lds_lint("--changed kernel.cu -- -DWIDTH=1").status == ExitStatus::clean);
  CHECK_THAT(lds_lint("--changed launch.cu -- -DWIDTH=4").output, Contains("4-way") && !Contains("other.cu"));

  add("pitch.h", "#define PITCH 32\n");
  add("kernel.cu",
      "#include \"pitch.h\"\nextern __shared__ int s[];\n__global__ void k() { s[threadIdx.x * PITCH + threadIdx.y] = "
      "1; }");
  CHECK_THAT(lds_lint("--changed pitch.h -- -DWIDTH=4").output, Contains("4-way") && !Contains("other.cu"));
}

TEST_CASE_METHOD(WorkingFolder, "a repository's own stddef.h is not taken for the compiler's") {
  add("firmware/stddef.h", "#error");
  add("a.cu", warp_kernel("s[t] = 1;"));
  CHECK(lds_lint("--fail-on note .").status == ExitStatus::clean);
}

TEST_CASE_METHOD(WorkingFolder, "a target's flags are taken, and not those of another with the same file") {
  add("a.cu", kFixable);
  const auto command = [&](const std::string& target, const std::string& pitch) {
    return R"({"directory": ")" + path().string() + R"(", "file": "a.cu", "command": "nvcc -DPITCH=)" + pitch +
           " -o sub/CMakeFiles/" + target + R"(.dir/a.cu.o"})";
  };
  add("compile_commands.json", "[" + command("slow", "32") + "," + command("fast", "33") + "]");
  CHECK(lds_lint("-p . --target slow").status == ExitStatus::findings);
  CHECK(lds_lint("-p . --target fast").status == ExitStatus::clean);
  CHECK_THAT(lds_lint("-p . --target other").errors, Contains("no command for 'other'"));
}

}  // namespace
}  // namespace lds::test
