// `try`, with a made-up compiler and profiler. Their counters and times are made up too.

#include <catch2/catch.hpp>
#include <iostream>

#include "tests/validate/support.h"
#include "validate/drive/kernel_times.h"
#include "validate/try/program_output.h"

namespace lds::test {
namespace {

using Catch::Contains;

constexpr auto kSource = R"(__global__ void k(float* out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = out[0];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
int main() { k<<<1, dim3(32, 32)>>>(nullptr); }
)";

/// The tools tell the two copies apart by the folder that they run in.
struct Trying : WorkingFolder {
  Trying() {
    tools.add_real(LDS_LINT);
    write("app.cu", kSource);
  }

  static bool is_missing() {
    if (!find_program(LDS_LINT)) std::cout << "SKIPPED: this needs lds-lint to be built\n";
    return !find_program(LDS_LINT);
  }

  void add_tools(const std::string& nanoseconds, const std::string& printed = "sum 7",
                 const std::string& load_cycles = "32") const {
    tools.add("program", "case $PWD in */edited) echo '" + printed + "' ;; *) echo 'sum 7' ;; esac; echo \"time $$\"");
    tools.add("ncu", R"(while [ "$1" != --log-file ]; do shift; done
case $PWD in */edited) time=)" +
                         nanoseconds + " loads=" + load_cycles + R"( ;; *) time=10000 loads=1024 ;; esac
prefix=smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op
echo "ID,Kernel Name,Block Size,Grid Size,gpu__time_duration.sum,${prefix}_ld.sum,${prefix}_st.sum" > "$2"
echo "0,k(float *),\"(32, 32, 1)\",\"(1, 1, 1)\",$time,$loads,32" >> "$2")");
  }

  static Result run(const Words& options = {"--arch", "sm_90", "--source", "app.cu"},
                    const std::string& build = "cp app.cu built.cu") {
    return validate(Words{"try", "--runs", "1", "--build", build} + options + Words{"--", "program"});
  }

  FakeTools tools;
};

TEST_CASE_METHOD(Trying, "an edit that is faster and right is kept, and the sources stay as they are") {
  if (is_missing()) return;
  add_tools("6000");
  const Result result = run();
  CHECK(result.status == 0);
  CHECK_THAT(result.output, Contains("consistent") && Contains("10.0    6.0  -40.0%") &&
                                Contains("keep it: it is faster (lds-try/edit-1.patch)"));
  CHECK_THAT(read_file("lds-try/edited/built.cu"), Contains("[32 + 1]"));
  CHECK(read_file("lds-try/original/built.cu") == kSource);
  CHECK(read_file("app.cu") == kSource);
  CHECK_FALSE(std::filesystem::exists("built.cu"));
  CHECK(run().status == 0);
  CHECK_FALSE(std::filesystem::exists("lds-try-2/original/lds-try"));
}

TEST_CASE_METHOD(Trying, "an unsafe edit is tried only with --unsafe-fixes") {
  if (is_missing()) return;
  add_tools("6000");
  std::string source = kSource;
  write("app.cu", "#ifndef N\n#define N 32\n#endif\n" + source.replace(source.find("[32];"), 4, "[N]"));
  const Words options = {"--arch", "sm_90", "--source", "app.cu"};
  CHECK_THAT(run(options).output, !Contains("keep it"));
  CHECK_THAT(run(options + Words{"--unsafe-fixes"}).output, Contains("keep it: it is faster"));
}

TEST_CASE_METHOD(Trying, "an edit that is slower, changes the output or misses its prediction fails the run") {
  if (is_missing()) return;
  const auto [time, printed, loads, status, words] =
      GENERATE(table<std::string, std::string, std::string, int, std::string>({
          {"10100", "sum 7", "32", 0, "leave it: it makes no difference in time"},
          {"10300", "sum 7", "32", 1, "drop it: it is slower"},
          {"6000", "sum 8", "32", 1, "'sum 7' has become 'sum 8'"},
          {"6000", "sum 7", "64", 1, "DIFFERS"},
      }));
  add_tools(time, printed, loads);
  const Result result = run();
  CHECK(result.status == status);
  CHECK_THAT(result.output, Contains(words));
}

TEST_CASE_METHOD(Trying, "the program that runs is the one that the build has made in the copy") {
  if (is_missing()) return;
  add_tools("6000");
  write("script", "#!/bin/sh\necho built\n");
  const Result result = validate({"try", "--arch", "sm_90", "--source", "app.cu", "--runs", "1", "--build",
                                  "cp script app && chmod +x app", "--", "./app"});
  CHECK_THAT(result.output, Contains("the output is the same, in 1 line") && Contains("keep it"));
}

TEST_CASE_METHOD(Trying, "the edits can be made on one machine and tried on another") {
  if (is_missing()) return;
  add_tools("6000");
  CHECK(validate({"try", "--predict-only", "--arch", "sm_90", "--source", "app.cu", "--out", "plan"}).status == 0);
  CHECK_THAT(run({"--predictions", "plan"}).output, Contains("keep it"));
  CHECK_THAT(run({"--predictions", "."}).errors, Contains("not a folder that"));
}

TEST_CASE_METHOD(Trying, "try edits the file that has the text, whatever #line calls it") {
  if (is_missing()) return;
  write("template.in", kSource);
  write("app.cu", "#line 1 \"template.in\"\n" + std::string(kSource));
  CHECK(validate({"try", "--predict-only", "--arch", "sm_90", "--source", "app.cu"}).status == 0);
  CHECK_THAT(read_file("lds-try/edited/app.cu"), Contains("[32 + 1]"));
  CHECK(read_file("lds-try/edited/template.in") == kSource);
}

TEST_CASE_METHOD(Trying, "try writes nothing outside its copy") {
  if (is_missing()) return;
  add_tools("6000");
  const ScratchFolder elsewhere;
  const std::string header = elsewhere.write("kernel.cuh", kSource);
  write("includer.cu", "#include \"" + header + "\"\n");
  std::filesystem::create_symlink(header, "link.cu");
  CHECK_THAT(run({"--arch", "sm_90", "--source", "includer.cu"}).errors, Contains("outside the copy"));
  CHECK_THAT(run({"--arch", "sm_90", "--source", header}).errors, Contains("must be a relative path"));
  CHECK_THAT(run({"--arch", "sm_90", "--source", "app.cu", "--output", "../x"}).errors,
             Contains("must be a relative path"));
  CHECK(run({"--arch", "sm_90", "--source", "link.cu"}).status == 0);
  CHECK(read_file(header) == kSource);
}

TEST_CASE_METHOD(Trying, "a build that fails is an error with its own words") {
  if (is_missing()) return;
  add_tools("6000");
  const Result result = run({"--arch", "sm_90", "--source", "app.cu"}, "echo no compiler >&2; exit 3");
  CHECK(result.status == 2);
  CHECK_THAT(result.errors, Contains("the build of the original program") && Contains("no compiler"));
}

TEST_CASE("outputs are compared where the original program repeats itself") {
  using enum OutputVerdict::Kind;
  CHECK(compare_outputs({"a\n1 ms"}, {"a\n2 ms"}, {"a\n3 ms"}, {}).kind == same);
  CHECK(compare_outputs({"a\n1 ms"}, {"a\n1 ms"}, {"a\n3 ms"}, {}).kind == differs);
  CHECK(compare_outputs({"a\n1 ms"}, {"a\n1 ms"}, {"a\n3 ms"}, {"ms"}).kind == same);
  CHECK(compare_outputs({"1 ms"}, {"2 ms"}, {"3 ms"}, {}).kind == unknown);
  CHECK(compare_outputs({"", {{"f", "x"}}}, {"", {{"f", "x"}}}, {"", {{"f", "x"}}}, {}).kind == same);
  CHECK(compare_outputs({"", {{"f", "x"}}}, {"", {{"f", "x"}}}, {"", {{"f", "y"}}}, {}).kind == differs);
  CHECK(compare_outputs({"", {{"f", "x"}}}, {"", {{"f", "y"}}}, {"", {{"f", "z"}}}, {}).kind == unknown);
}

TEST_CASE_METHOD(FakeTools, "rocprofv3's timestamps give each kernel's time") {
  add("rocprofv3", R"sh(while [ "$1" != -d ]; do shift; done
mkdir -p "$2/node"
{ echo Kind,Kernel_Name,Start_Timestamp,End_Timestamp
  echo 'KERNEL_DISPATCH,"k(float*, int)",18000000000000000001,18000000000000000004'
  echo 'KERNEL_DISPATCH,"k(float*, int)",18000000000000000011,18000000000000000015';
} > "$2/node/7_kernel_trace.csv")sh");
  const GpuHost host({.profiler = "rocprofv3"}, Vendor::amd, [](const std::string&) {});
  CHECK(time_kernels(host, {{"program"}}, out()) == KernelTimes{{"k", 7}});
}

}  // namespace
}  // namespace lds::test
