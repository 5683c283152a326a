// What users stored with a release, or wrote against it, keeps working in every later one. The files under
// tests/data/released are never changed, and neither are the results that these tests expect of them.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "support/process.h"
#include "support/text.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

using Catch::Contains;
using Json = nlohmann::json;

struct Release {
  Path folder = project_path("tests/data/released/6f4db21");

  Finished lint(const Words& arguments, const Path& within = "") const {
    return execute({Words{LDS_BUILD_DIR "/bin/lds-lint"} + arguments, folder / within});
  }
  Finished validate(const Words& arguments) const {
    return execute({Words{LDS_BUILD_DIR "/bin/lds-validate"} + arguments, folder});
  }
};

/// Each field as "/kernels/*/totals/per: string".
std::set<std::string> fields_of(const Json& report) {
  std::set<std::string> fields;
  const std::regex index("/[0-9]+");
  const Json leaves = report.flatten();
  for (const auto& leaf : leaves.items()) {
    const Json& value = report.at(Json::json_pointer(leaf.key()));
    const std::string type = value.is_number_integer() ? "integer" : value.type_name();
    fields.insert(std::regex_replace(leaf.key(), index, "/*") + ": " + type);
  }
  return fields;
}

TEST_CASE_METHOD(Release, "a released baseline still accepts its findings, beside a released config and comments") {
  const Finished run = lint({"--baseline", "baseline.json", "."}, "project");
  CAPTURE(run.output, run.errors);
  CHECK(run.succeeded());
}

TEST_CASE_METHOD(Release, "a released config and architecture file still give their warnings") {
  const Finished run = lint({"--format=json", "."}, "project");
  CHECK(run.status == 1);
  const Json report = Json::parse(run.output);
  std::set<std::string> warned;
  for (const Json& finding : report.at("findings")) {
    const Json& kernel = report.at("kernels").at(finding.at("kernels").at(0).get<std::size_t>());
    if (finding.at("severity") == "warning")
      warned.insert(finding.at("file").get<std::string>() + " " + kernel.at("arch").get<std::string>());
  }
  CHECK(warned == std::set<std::string>{"helper.hip gfx942", "helper.hip gfx950-wide", "helper.hip sm_90",
                                        "transpose.hip gfx942", "transpose.hip gfx950-wide", "transpose.hip sm_90"});
}

TEST_CASE_METHOD(Release, "released predictions keep their verdicts") {
  const Finished sized = validate({"compare", "--predictions", "any_size.json", "--counters", "any_size-1000.csv"});
  CHECK(sized.succeeded());
  CHECK_THAT(sized.output, Contains("2 launches: 2 are consistent"));

  const Finished ladder = validate(
      {"compare", "--predictions", "ladder.json", "--counters", project_path("tests/data/profiles/ladder-raw.csv")});
  CHECK(ladder.succeeded());
  CHECK_THAT(ladder.output, Contains("8 launches: 8 agree exactly"));
}

TEST_CASE_METHOD(Release, "a released probe and a released run of the ladder still open") {
  CHECK(validate({"probe", "--readings", project_path("tests/data/profiles/h100-probe.tsv"), "--arch", "sm_90"})
            .succeeded());

  const ScratchFolder copy;
  std::filesystem::copy(folder / "ladder-run", copy.path());
  const Finished report = validate({"report", copy.path()});
  CHECK(report.succeeded());
  CHECK_THAT(report.output, Contains("36 launches: 36 agree exactly"));
}

TEST_CASE_METHOD(Release, "each released field of the JSON is still printed, with its type") {
  const auto [stored, source] =
      GENERATE(std::pair("ladder.json", "../../cases/ladder.cu"), std::pair("any_size.json", "any_size.cu"));
  const std::set<std::string> printed = fields_of(Json::parse(lint({"--format=json", source}).output));
  const std::set<std::string> released = fields_of(Json::parse(read_file(folder / stored)));
  CHECK(released.size() > 50);
  for (const std::string& field : released) {
    CAPTURE(field);
    CHECK(printed.contains(field));
  }
}

TEST_CASE_METHOD(Release, "each released option is still taken") {
  CHECK_THAT(lint({"--no-such-option"}).errors, Contains("unknown option"));
  for (const std::string& option : split_words(read_file(folder / "lds-lint-options.txt")))
    CHECK_THAT(lint({option}).errors, !Contains("unknown option"));

  // With no value, an option that a command knows is refused for that reason, and nothing is run.
  const auto some_command_has = [&](const std::string& option) {
    return std::ranges::any_of(Words{"ladder", "run", "compare", "probe"}, [&](const std::string& command) {
      return !contains(validate({command, option + "="}).errors, "has no option");
    });
  };
  CHECK(!some_command_has("--no-such-option"));
  for (const std::string& option : split_words(read_file(folder / "lds-validate-options.txt"))) {
    // The list was taken from --help, which shows these two as the options of other programs.
    if (option == "--gpus" || option == "--launch-count") continue;
    CAPTURE(option);
    CHECK((option == "--help" || option == "--version" ? validate({option}).succeeded() : some_command_has(option)));
  }
}

TEST_CASE_METHOD(Release, "each released finding code still has its page") {
  for (const std::string code :
       {"bank-conflict", "possible-conflict", "uncoalesced-global", "not-analysed", "deleted-access",
        "compiler-differs", "missing-header", "unmet-expectation", "unused-suppression"})
    CHECK_THAT(lint({"--explain=" + code}).output, Catch::StartsWith("# " + code));
}

}  // namespace
}  // namespace lds::test
