#include <catch2/catch.hpp>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

#include "analyzer/cli/run.h"
#include "support/process.h"
#include "tests/confirm/support.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// It compiles only if the macros and the headers reach the compiler as they were given.
constexpr const char* kSource = R"(#include "tile.h"
#ifdef DROPPED
#error -U was lost
#endif
static_assert(sizeof(GREETING) == sizeof("it's $HOME, `id`"), "the text has changed");
__global__ void k(int* data) {
  __shared__ int s[TILE * FORCED];
  s[AT(threadIdx.x, 0)] = data[0];
  __syncthreads();
  data[threadIdx.x] = s[ONE * threadIdx.x];
})";

struct Repository : WorkingFolder {
  /// Each of these makes the file `marker` if a shell sees it.
  const std::string command = "touch " + (path() / "marker").string();
  const std::string odd_folder = "Bob's \"own\" headers, `" + command + "` $(" + command + ")";

  Repository() {
    add("k.cu", kSource);
    add(odd_folder + "/tile.h", "#define TILE 64\n");
    add("forced; `id`.h", "#define FORCED 2\n");
  }

  Words flags() const {
    return {"-I" + odd_folder,
            "-DAT(x,y)=((x) + (y))",
            "-DONE",
            "-DGREETING=\"it's $HOME, `id`\"",
            "-DNOTE=$(" + command + ")",
            "-DDROPPED",
            "-UDROPPED",
            "-include",
            "forced; `id`.h"};
  }

  /// Like hipcc, it hands its arguments to a shell.
  std::string careless_compiler() const {
    return write_script(*this, "careless", "exec sh -c \"" + write_clang_as_hipcc(*this, 64) + " $*\"");
  }

  static Outcome confirm(const Words& options) { return run(Words{"k.cu", "--block=64"} + options); }
};

TEST_CASE_METHOD(Repository, "no flag of a repository reaches the compiler's shell, and each still takes effect") {
  const bool is_nvidia = GENERATE(false, true);
  if (is_nvidia && lacks_nvcc()) return;
  Words options = is_nvidia ? Words{"--confirm"} : Words{"--arch=gfx942", "--confirm=" + careless_compiler()};
  SECTION("from the command line") { options = options + Words{"--"} + flags(); }
  SECTION("from the config") {
    std::ostringstream quoted;
    for (const std::string& flag : flags()) quoted << std::quoted(flag) << ' ';
    add(".lds-lint.yaml", nlohmann::json{{"flags", quoted.str()}}.dump());
  }
  SECTION("from the build's commands") {
    const nlohmann::json entry = {{"directory", path()}, {"file", "k.cu"}, {"arguments", Words{"nvcc"} + flags()}};
    add("compile_commands.json", nlohmann::json::array({entry}).dump());
    options = options + Words{"-p", "."};
  }
  const Outcome outcome = confirm(options);
  CHECK_THAT(outcome.errors, Catch::Equals(""));
  CHECK_THAT(outcome.output, Contains("1 confirmed by the compiler"));
  CHECK(!std::filesystem::exists("marker"));
  CHECK(std::filesystem::exists(odd_folder + "/tile.h"));
}

TEST_CASE_METHOD(Repository, "a value that cannot be passed to the compiler is refused by name") {
  const auto errors_with = [&](const Words& more) {
    const Outcome outcome = confirm(Words{"--arch=gfx942", "--confirm=" + careless_compiler(), "--"} + flags() + more);
    CHECK(outcome.status == ExitStatus::failure);
    return outcome.errors;
  };
  CHECK_THAT(errors_with({"-DTWO_LINES=1\n#error"}), Contains("cannot pass the macro 'TWO_LINES'"));
  CHECK_THAT(errors_with({"-DRUNS_ON=1\\"}), Contains("cannot pass the macro 'RUNS_ON'"));
  CHECK_THAT(errors_with({"-std=c++17;id", "-std=c++17"}), Contains("standard '-std=c++17;id' cannot be passed"));
  add("a\"b.cu", "__global__ void other() {}");
  CHECK_THAT(confirm({"--arch=gfx942", "--confirm=" + careless_compiler(), "a\"b.cu"}).errors,
             Contains("a\"b.cu' to the compiler, as its path has a double quote"));
}

TEST_CASE_METHOD(Repository, "a compiler's error names the user's own folder") {
  add("my headers/more.h", "#ifdef ONLY_THERE\n#error not today\n#endif\n");
  add("k.cu", "#include <more.h>\n__global__ void k() {}");
  const std::string compiler = write_script(*this, "picky", "exec " + careless_compiler() + " -DONLY_THERE \"$@\"");
  CHECK_THAT(confirm({"--arch=gfx942", "--confirm=" + compiler, "--", "-Imy headers"}).errors,
             Contains("my headers/more.h:2:2: error: not today"));
}

}  // namespace
}  // namespace lds::test
