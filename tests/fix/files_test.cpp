#include <llvm/Support/Program.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "analyzer/cli/run.h"
#include "tests/fix/support.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;

Outcome run_with(const std::vector<std::string>& words) { return run(words); }

TEST_CASE_METHOD(WorkingFolder, "the flag --diff prints a patch that makes what --fix makes") {
  std::string source = GENERATE(as<std::string>(), "", "\xEF\xBB\xBF") +
                       launched(transposing("[16][17]", "\n\n\n\n\n\n\n\n  out[1] = tile[y][x];"), "16, 16");
  source.pop_back();
  if (GENERATE(false, true)) {
    for (std::size_t at = source.find('\n'); at != std::string::npos; at = source.find('\n', at + 2))
      source.insert(at, "\r");
  }
  write("my kernel.cu", source);
  const Outcome diff = run_with({"--diff", "my kernel.cu"});
  CHECK(diff.status == ExitStatus::findings);
  CHECK_THAT(diff.errors, Contains("would fix: drop the padding"));
  CHECK(read_file("my kernel.cu") == source);

  CHECK(run_with({"--fix", "my kernel.cu"}).status == ExitStatus::clean);
  const std::string fixed = read_file("my kernel.cu");
  CHECK(fixed.substr(0, 20) == source.substr(0, 20));
  CHECK(run_with({"--diff", "my kernel.cu"}).output.empty());
  CHECK(std::distance(fs::directory_iterator("."), {}) == 1);

  write("my kernel.cu", source);
  write("fix.patch", diff.output);
  REQUIRE(llvm::sys::ExecuteAndWait(llvm::sys::findProgramByName("git").get(),
                                    {"git", "apply", "--whitespace=nowarn", "fix.patch"}) == 0);
  CHECK(read_file("my kernel.cu") == fixed);
}

TEST_CASE_METHOD(WorkingFolder,
                 "the flag --fix keeps a file's rights and a link to it, and leaves a read-only one alone") {
  const std::string source = launched(transposing("[32][32]"));
  fs::permissions(write("real.cu", source), fs::perms::owner_all);
  fs::create_symlink("real.cu", "link.cu");
  const auto json = nlohmann::json::parse(run_with({"--fix", "--format=json", "link.cu"}).output);
  CHECK(json.at("applied").at(0).at("edits").at(0).at("replacement") == "32 + 1");
  CHECK(json.at("findings").empty());
  CHECK(fs::is_symlink("link.cu"));
  CHECK(fs::status("real.cu").permissions() == fs::perms::owner_all);
  CHECK(read_file("real.cu") == launched(transposing("[32][32 + 1]")));

  fs::permissions(write("locked.cu", source), fs::perms::owner_read);
  const Outcome locked = run_with({"--fix", "locked.cu"});
  CHECK(locked.status == ExitStatus::failure);
  CHECK_THAT(locked.errors, Contains("locked.cu: error: cannot write it: it is read-only"));
  CHECK_THAT(locked.output, !Contains("fixed") && Contains("32-way"));
  CHECK(read_file("locked.cu") == source);
}

TEST_CASE_METHOD(WorkingFolder, "a file that changes during the analysis is not overwritten") {
  write("k.cu", launched(transposing("[32][32]")));
  FixedSources fixed = lint_and_fix(gather_inputs({{"k.cu"}}).inputs, {});
  write("k.cu", "// saved meanwhile\n");
  CHECK_FALSE(fixed.write());
  CHECK_THAT(fixed.unwritten.at(0).message, Contains("it has changed"));
  CHECK(read_file("k.cu") == "// saved meanwhile\n");
}

TEST_CASE_METHOD(WorkingFolder, "an array in a header is edited once, for every file that has it") {
  const auto header = [](const std::string& extents) {
    return "template <int PITCH> __global__ void k(float* out) {\n  const int x = threadIdx.x, y = threadIdx.y;\n" +
           transposing(extents, "  out[PITCH] = 1;\n") + "}\n";
  };
  const auto user = [](int pitch) {
    return "#include \"k.cuh\"\nvoid f() { k<" + std::to_string(pitch) + "><<<1, dim3(32, 32)>>>(0); }\n";
  };
  write("k.cuh", header("[32][PITCH]"));
  write("a.cu", user(32));
  SECTION("where that suits them all") {
    write("b.cu", user(64));
    CHECK(run_with({"--fix", "."}).status == ExitStatus::clean);
    CHECK(read_file("k.cuh") == header("[32][PITCH + 1]"));
  }
  SECTION("but not while one of them is left out") {
    write("b.cu", user(33));
    CHECK_THAT(run_with({"--fix", "a.cu"}).output, Contains("b.cu may have other instances"));
    CHECK(read_file("k.cuh") == header("[32][PITCH]"));
  }
  SECTION("and a clean file's instance stays clean") {
    write("b.cu", user(33));
    CHECK(run_with({"--fix", "."}).status == ExitStatus::findings);
    CHECK(read_file("k.cuh") == header("[32][PITCH + 2]"));
    CHECK(run_with({"b.cu"}).status == ExitStatus::clean);
  }
}

TEST_CASE_METHOD(WorkingFolder, "what other files may use in ways that are not seen gets no safe edit") {
  const auto [header, why] = GENERATE(table<std::string, std::string>({
      {"__shared__ float tile[32][32];\ntemplate <class T> __global__ void k(T* out) {\n",
       "this edit is unsafe: check that it suits"},
      {"template <class T> __global__ void k(T* out) {\n__shared__ T tile[32][32];\n*(float4*)out = "
       "*(float4*)&tile[0][0];\n",
       "this edit is unsafe"},
  }));
  write("k.cuh", header + "tile[threadIdx.x][1] = out[0]; __syncthreads(); out[1] = tile[1][threadIdx.x];\n}\n");
  write("a.cu", "#include \"k.cuh\"\nvoid f(float* p) { k<<<1, 32>>>(p); }\n");
  const Outcome outcome = run_with({"--diff", "a.cu"});
  CHECK(outcome.output.empty());
  CHECK_THAT(outcome.errors, Contains(why));
}

TEST_CASE("flags that contradict each other are errors") {
  const auto words = GENERATE(values<std::vector<std::string>>({{"--diff", "--fix"},
                                                                {"--diff", "--format=json"},
                                                                {"--fix", "--no-advice"},
                                                                {"--explain=x"},
                                                                {"--gpu=H1"},
                                                                {"--sort=up"}}));
  std::vector<std::string> all = words;
  all.push_back(project_path("examples/any_size.cu"));
  const Outcome outcome = run_with(all);
  CHECK(outcome.status == ExitStatus::failure);
  CHECK(outcome.output.empty());
}

}  // namespace
}  // namespace lds::test
