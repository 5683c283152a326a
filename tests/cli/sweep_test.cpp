#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// Its reads have as many ways as its pitch has factors in common with 32.
struct Swept : WorkingFolder {
  Swept() {
    write("k.cu", R"(#define PAD 0
#ifndef FLAG
#define FLAG 0
#endif
constexpr int kMore = 0;
template <int W> __global__ void k(float* out, int extra) {
  static_assert(W < 100, "too wide");
  __shared__ float tile[32 * (W + 16)];
  tile[threadIdx.x] = out[0];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x * (W + PAD + FLAG + kMore + extra)];
}
template <int W> void launch(float* out) { k<W><<<1, 32>>>(out, 0); }
void host(float* out) { launch<32>(out); }
)");
  }

  static std::vector<int> conflicts_for(const std::string& options) {
    std::vector<int> conflicts;
    const nlohmann::json json = nlohmann::json::parse(lds_lint("--format json k.cu " + options).output);
    for (const nlohmann::json& variant : json.at("variants"))
      conflicts.push_back(variant.at("kernels").at(0).at("totals").at("conflict_cycles"));
    return conflicts;
  }
};

TEST_CASE_METHOD(Swept, "a sweep varies macros, constants, template arguments and kernel arguments") {
  const std::string name = GENERATE("PAD", "FLAG", "kMore", "extra");
  CHECK(conflicts_for("--sweep " + name + "=0,1:4:3") == std::vector{31, 0, 3});
  CHECK(conflicts_for("--sweep FLAG=0,2 -- -DFLAG=1") == std::vector{31, 1});
  CHECK(conflicts_for("--sweep W=16,32 --sweep " + name + "=0:2:2") == std::vector{15, 1, 31, 1});
  CHECK(conflicts_for("--sweep W=8,17 --kernel k<32>") == std::vector{7, 0});
}

TEST_CASE_METHOD(Swept, "a sweep prints one table, in which a variant that does not compile has its error") {
  const std::string source = read_file("k.cu");
  const Outcome outcome = lds_lint("--sweep W=32,128 k.cu");
  CHECK(outcome.status == ExitStatus::clean);
  CHECK_THAT(outcome.output,
             Catch::StartsWith("W    kernel  arch   block  certainty  cycles  conflicts  bytes  blocks\n"
                               "32   k<32>   sm_90  32     exact          33         31  6,144      32\n"
                               "128  error: k.cu:7: static assertion failed"));
  CHECK(lds_lint("--sweep W=128 k.cu").status == ExitStatus::failure);
  CHECK(read_file("k.cu") == source);
}

TEST_CASE_METHOD(Swept, "a sweep that makes no sense, or is too large, is refused") {
  const auto [options, error] = GENERATE(table<std::string, std::string>({
      {"--sweep PAD", "takes a name and its values"},
      {"--sweep PAD=1,,2", "a value is a number or a name"},
      {"--sweep PAD=1;exit(0)", "a value is a number or a name"},
      {"--sweep PAD=4:0", "counting upwards"},
      {"--sweep PAD=0:4:0", "counting upwards"},
      {"--sweep PAD=0 --sweep PAD=1", "twice"},
      {"--sweep PAT=0", "is called 'PAT'"},
      {"--sweep PAD=0:2000000000", "limit of 256"},
      {"--sweep PAD=0:16 --sweep W=1:16", "limit of 256"},
      {"--sweep PAD=0 --fix", "only its table"},
  }));
  const Outcome outcome = lds_lint(options + " k.cu");
  CHECK(outcome.status == ExitStatus::failure);
  CHECK_THAT(outcome.errors, Contains(error));
}

}  // namespace
}  // namespace lds::test
