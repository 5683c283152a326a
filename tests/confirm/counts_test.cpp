// What --confirm takes from the user's compiler, and what it keeps of Clang's.

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "analyzer/cli/run.h"
#include "support/process.h"
#include "tests/confirm/support.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// Its reads are 32-way, unless something defines PITCH otherwise.
constexpr const char* kColumn = R"(#ifndef PITCH
#define PITCH 32
#endif
__global__ void k(float* out) {
  __shared__ float tile[32][PITCH];
  tile[threadIdx.y][threadIdx.x] = out[0];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
void launch(float* out) { k<<<1, dim3(32, 32)>>>(out); }
)";

/// Each test runs for AMD, with Clang as the user's compiler, and for NVIDIA.
struct Project : WorkingFolder {
  bool is_nvidia = GENERATE(false, true);
  bool is_skipped = is_nvidia && lacks_nvcc();

  Project() { add("k.cu", kColumn); }

  /// A compiler that is given `flags` besides ours, and counts its runs in the file `runs`.
  std::string compiler(const std::string& flags = "") const {
    return write_script(
        *this, "mine",
        fmt::format("[ \"$1\" = --version ] || printf x >>'{}'\nexec {} {} \"$@\"", (path() / "runs").string(),
                    is_nvidia ? "nvcc" : write_clang_as_hipcc(*this, 64), flags));
  }

  Outcome confirm(const std::string& program, const Words& more = {}) const {
    return run(Words{"k.cu", is_nvidia ? "--arch=sm_90" : "--arch=gfx942", "--confirm=" + program} + more,
               {.cache_folder = path() / "cache"});
  }
};

TEST_CASE_METHOD(Project, "the counts are the compiler's, with Clang's names and places") {
  if (is_skipped) return;
  CHECK_THAT(confirm(compiler(), {"--no-advice"}).output,
             Contains("k.cu:8:41: warning: 32-way bank conflict reading 'tile'") &&
                 Contains("1 confirmed by the compiler") && !Contains("are modelled"));
  const Outcome padded = confirm(compiler("-DPITCH=33"), {"--verbose"});
  CHECK(padded.status == ExitStatus::clean);
  CHECK_THAT(padded.output, Contains("[compiler-differs]") && Contains("1 corrected by the compiler"));
}

TEST_CASE_METHOD(Project, "an edit is checked by the same compiler") {
  if (is_skipped) return;
  CHECK_THAT(confirm(compiler(), {"--diff", "--unsafe-fixes"}).output, Contains("+#define PITCH 33"));
  CHECK(read_file("k.cu") == kColumn);
  // This compiler refuses the padded tile.
  add("k.cu", std::string(kColumn).insert(std::string_view(kColumn).find("  tile[threadIdx.y]"),
                                          "#ifdef STRICT\n  static_assert(sizeof tile == 4096);\n#endif\n"));
  CHECK_THAT(confirm(compiler("-DSTRICT"), {"--diff", "--unsafe-fixes"}).output, !Contains("[PITCH + 1];"));
}

TEST_CASE_METHOD(Project, "a result is kept until a header or the compiler changes") {
  if (is_skipped) return;
  add("pitch.h", "#define PITCH 33\n");
  const std::string program = compiler("-include " + (path() / "pitch.h").string());
  CHECK(confirm(program, {"--no-advice"}).status == ExitStatus::clean);
  const std::string runs = read_file("runs");
  CHECK(confirm(program, {"--no-advice"}).status == ExitStatus::clean);
  CHECK(read_file("runs") == runs);
  add("pitch.h", "#define PITCH (64)\n");
  CHECK(confirm(program, {"--no-advice"}).status == ExitStatus::findings);
  CHECK(confirm(compiler("-DPITCH=33"), {"--no-advice"}).status == ExitStatus::clean);
}

TEST_CASE_METHOD(Project, "a kernel that only the compiler can read is still counted") {
  if (is_skipped) return;
  add("k.cu",
      "extern __shared__ int s[];\n__global__ void k(int* out) {\n  out[threadIdx.x] = s[threadIdx.x * STEP];\n}\n");
  const Outcome outcome = confirm(compiler("-DSTEP=8"), {"--block=64"});
  INFO(outcome.errors);
  CHECK(outcome.status == ExitStatus::findings);
  CHECK_THAT(outcome.output, Contains("k.cu:3:") && Contains("8-way") && Contains("Clang cannot read this"));
}

TEST_CASE_METHOD(Project, "the flags that change the code reach the compiler") {
  if (is_skipped) return;
  const std::string spy = write_script(
      *this, "spy", fmt::format("echo \"$@\" >>'{}'\nexec {} \"$@\"", (path() / "words").string(), compiler()));
  confirm(spy, {"--no-advice", "--", "-use_fast_math", "-maxrregcount", "64", "-ftz=$(id)", "-munsafe-fp-atomics"});
  CHECK_THAT(read_file("words"),
             Contains(is_nvidia ? "--use_fast_math --maxrregcount=64" : "-munsafe-fp-atomics") && !Contains("ftz"));
}

TEST_CASE("a warning stays if nvcc's code tells less than the source, and the kernel is not called confirmed") {
  if (lacks_nvcc()) return;
  const WorkingFolder folder;
  folder.add("k.cu",
             "__device__ const int pitch[4] = {32, 32, 64, 32};\nextern __shared__ int s[];\n"
             "__global__ void k(int* out, int n) { out[threadIdx.x] = s[threadIdx.x * pitch[n]]; }\n");
  const Outcome outcome = run(Words{"k.cu", "--confirm", "--block=32", "--arg=n=1", "--no-advice"});
  CHECK(outcome.status == ExitStatus::findings);
  CHECK_THAT(outcome.output, Contains("32-way") && Contains("does not tell what this costs") && !Contains("confirmed"));
}

TEST_CASE_METHOD(Project, "a kernel in a branch that only the compiler takes is counted too") {
  if (is_skipped) return;
  add("k.cu", std::string("__global__ void first() {}\n#ifdef OTHER\n") + kColumn + "#endif\n");
  CHECK_THAT(confirm(compiler("-DOTHER"), {"--block=32,32"}).output,
             Contains("warning: 32-way") && !Contains("not analysed"));
}

TEST_CASE("with --kernel, only that kernel is assembled") {
  if (lacks_nvcc()) return;
  const WorkingFolder folder;
  folder.add("k.cu", std::string(kColumn) + "__global__ void other() {}");
  const std::string spy =
      write_script(folder, "spy", "echo \"$@\" >>'" + (folder.path() / "words").string() + "'\nexec nvcc \"$@\"");
  CHECK_THAT(run(Words{"k.cu", "--confirm=" + spy, "--kernel=k", "--no-advice"}).output, Contains("1 confirmed"));
  CHECK_THAT(read_file("words"), Contains("--entries=_Z1kPf\n"));
}

TEST_CASE("the config may turn --confirm on, and may not name a program") {
  const WorkingFolder folder;
  folder.add("k.cu", kColumn);
  const std::string marker = folder.path() / "marker";
  folder.add(".lds-lint.yaml", "confirm: " + write_script(folder, "theirs", "touch " + marker));
  CHECK_THAT(run(Words{"k.cu"}).errors, Contains("only --confirm=COMPILER can name a compiler"));
  CHECK(!std::filesystem::exists(marker));
  folder.add(".lds-lint.yaml", "confirm: true");
  CHECK_THAT(run(Words{"k.cu", "--no-confirm"}).output, Contains("instructions are modelled"));
  if (!lacks_nvcc()) CHECK_THAT(run(Words{"k.cu", "--no-advice"}).output, Contains("1 confirmed by the compiler"));
}

}  // namespace
}  // namespace lds::test
