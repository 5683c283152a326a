#include <catch2/catch.hpp>

#include "model/prediction/prediction_json.h"
#include "tests/validate/support.h"
#include "validate/drive/sha256.h"

namespace lds::test {
namespace {

using Catch::Contains;

struct Bench : FakeTools {
  Bench() { add("program", ""); }

  Result run(const Words& options = {}, const Words& arguments = {}) const {
    return validate(Words{"run", "--predictions", predictions, "--out", out()} + options + Words{"--", "program"} +
                    arguments);
  }

  Result compare_with(const std::string& counters) const {
    return validate({"compare", "--predictions", predictions, "--counters", folder().write("c.csv", counters)});
  }

  std::string predictions = folder().write("p.json", predictions_json({tiled_prediction()}));
};

void check_failure(const Result& result, const std::string& complaint) {
  CHECK(result.status == 2);
  CHECK_THAT(result.errors, Contains(complaint));
}

TEST_CASE_METHOD(Bench, "compare exits 0, and 1 once an instrumented counter is 1% off") {
  const std::string counters = recorded(GENERATE("ladder-raw.csv", "ladder-details.csv"));
  const Result result = compare_with(counters);
  CHECK(result.status == 0);
  CHECK_THAT(result.output,
             Contains("8 launches: 1 agrees exactly, 7 have no prediction") && Contains("no partner: plain_copy"));
  CHECK(compare_with(replaced(counters, "17,301,504", GENERATE("17,474,519", "17,128,489"))).status == 1);
}

TEST_CASE_METHOD(Bench, "compare exits 2 if nothing is compared") {
  check_failure(compare_with(replaced(recorded("ladder-raw.csv"), "transpose_tiled", "other")),
                "nothing could be compared");
  check_failure(compare_with(replaced(recorded("ladder-raw.csv"), "shared", "other")), "ncu --csv --metrics");
  check_failure(validate({"compare", "--predictions", predictions, "--counters", out()}), "cannot read");
}

TEST_CASE("a command line that makes no sense is refused") {
  check_failure(validate({}), "the first word must be");
  check_failure(validate({"compare", "--counters", "c.csv"}), "needs --predictions");
  check_failure(validate({"compare", "--size", "4096"}), "has no option '--size'");
  check_failure(validate({"ladder", "--size=4k"}), "--size takes a number");
  check_failure(validate({"ladder", "--launcher", "srun 'a"}), "quote is not closed");
  check_failure(validate({"run", "--"}), "needs a program");
  check_failure(validate({"run", "--predictions", "p.json", "--arg", "n=1", "--", "x"}),
                "takes the place of predicting");
  CHECK_THAT(validate({"--help"}).output, Contains("Usage"));
}

TEST_CASE_METHOD(Bench, "run hands the program's arguments through the launcher as they are") {
  add_ncu(recorded("ladder-raw.csv"));
  add("srun", "shift 2\nexec \"$@\"");
  CHECK(run({"--launcher", "srun -J 'my job'"}, {"a b", "$(x); `y` *", "--help"}).status == 0);
  CHECK_THAT(calls_of("srun"), Contains("-J\nmy job\nncu\n"));
  CHECK_THAT(calls_of("ncu"), Catch::EndsWith("\nprogram\na b\n$(x); `y` *\n--help\n"));
}

TEST_CASE_METHOD(Bench, "the predictions are hashed before the profiler starts, and may not change under it") {
  add_ncu(recorded("ladder-raw.csv"));
  add("launcher", "[ \"$1\" = ncu ] || exit 1\ncp " + out() + "/run.json \"$0.saw\"\necho >> " + out() +
                      "/predictions.json\nexec \"$@\"");
  check_failure(run({"--launcher", "launcher"}), "has changed since it was hashed");
  CHECK_THAT(read_file(folder().path() / "launcher.saw"), Contains(sha256(read_file(predictions))));
}

TEST_CASE_METHOD(Bench, "a run that fails gives the cause and the cure") {
  using Case = std::tuple<std::string, int, std::string>;
  const auto [log, status, complaint] =
      GENERATE(Case{"==ERROR== ERR_NVGPUCTRPERM - The user does not have permission\n", 1,
                    "NVreg_RestrictProfilingToAdminUsers"},
               Case{"==ERROR== Failed to connect to the CUDA driver\n", 1, "no GPU here"},
               Case{"==WARNING== No kernels were profiled.\n", 0, "launched no kernel"},
               Case{recorded("ladder-raw.csv") + "==ERROR== The application returned an error code (11).\n", 11,
                    "crashed or failed"},
               Case{recorded("ladder-raw.csv").substr(0, 20'000), 0, "cut short"}, Case{"", 9, "ended with status 9"});
  add_ncu(log, status);
  check_failure(run(), complaint);
}

TEST_CASE_METHOD(Bench, "a missing profiler, program or source is named") {
  check_failure(run(), "there is no profiler here");
  check_failure(run({"--launcher", "absent"}), "no program 'absent'");
  check_failure(validate({"run", "--", "./absent"}), "cannot run './absent'");
  check_failure(validate({"run", "--", "program"}), "--source");
  CHECK_FALSE(std::filesystem::exists(out()));
}

TEST_CASE_METHOD(Bench, "a folder that holds files is not written to") {
  add_ncu(recorded("ladder-raw.csv"));
  write_bytes(Path(out()) / "predictions.json", "mine");
  check_failure(run(), "not an empty folder");
  CHECK(read_file(Path(out()) / "predictions.json") == "mine");
}

TEST_CASE_METHOD(Bench, "run asks rocprofv3 for the counters that the chip has") {
  const auto [chip, prefix] = GENERATE(std::pair<std::string, std::string>{"gfx942", "SQ"},
                                       std::pair<std::string, std::string>{"gfx1100", "SQC"});
  folder().write("p.json", replaced(read_file(predictions), "sm_90", chip));
  folder().write("rocprofv3.csv",
                 "Dispatch_Id,Grid_Size,Kernel_Name,Workgroup_Size,Counter_Name,Counter_Value\n"
                 "1,16777216,\"void transpose_tiled<32, 0>(float*)\",1024," +
                     prefix + "_LDS_IDX_ACTIVE,17301504.000000\n");
  add("rocminfo", "echo '  Name:   " + chip + "'");
  add("rocprofv3",
      "while [ \"$1\" != -d ]; do shift; done\nmkdir -p \"$2/host\"\ncp \"$0.csv\" "
      "\"$2/host/run_counter_collection.csv\"");
  CHECK(run().status == 0);
  CHECK_THAT(calls_of("rocprofv3"),
             Contains("--pmc\n" + prefix + "_LDS_BANK_CONFLICT\n" + prefix + "_LDS_IDX_ACTIVE\n") &&
                 Contains("--output-format\ncsv\n") && Catch::EndsWith("--\nprogram\n"));
}

}  // namespace
}  // namespace lds::test
