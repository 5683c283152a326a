#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <regex>

#include "analyzer/core/report.h"
#include "support/process.h"
#include "tests/support/command.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

using Catch::Contains;

const std::string kFixable =
    warp_kernel("__shared__ int a[32][32];\n/* é */ a[t][0] = n; __syncthreads(); data[t * 32] = a[0][t];");

TEST_CASE_METHOD(WorkingFolder, "in JSON, a knob's fix stands at its array, and dynamic bytes are counted apart") {
  add("a.cu", R"(#define PITCH 32
__global__ void k(float* out) {
  extern __shared__ float tile[];
  tile[threadIdx.y * PITCH + threadIdx.x] = out[0];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x * PITCH + threadIdx.y];
}
void host(float* p) { k<<<1, dim3(32, 32), 32 * PITCH * 4>>>(p); }
)");
  const auto fix = nlohmann::json::parse(lds_lint("--format json a.cu").output).at("fixes").at(0);
  CHECK_THAT(fix.at("patch"), Contains("+#define PITCH 33"));
  CHECK(fix.at("line") == 3);
  CHECK(fix.at("effects").at(0).at("after").at("shared_bytes") == 0);
  CHECK(fix.at("effects").at(0).at("after").at("dynamic_shared_bytes") == 32 * 33 * 4);
}

TEST_CASE_METHOD(WorkingFolder, "a SARIF result has its place in letters, and names and holds its fix") {
  add("my dir/a#.cu", kFixable);
  const auto log = nlohmann::json::parse(lds_lint("--format sarif . absent.cu").output).at("runs").at(0);
  const auto& result = log.at("results").at(0);
  CHECK(log["tool"]["driver"]["rules"].at(result.at("ruleIndex").get<int>()).at("id") == "bank-conflict");
  for (const auto& rule : log["tool"]["driver"]["rules"])
    CHECK_FALSE(rule.at("fullDescription").at("text").get<std::string>().empty());
  CHECK(result.at("locations").at(0).at("physicalLocation") == nlohmann::json::parse(R"({
    "artifactLocation": {"uri": "my%20dir/a%23.cu", "uriBaseId": "%SRCROOT%"},
    "region": {"startLine": 4, "startColumn": 9, "endColumn": 16}})"));
  CHECK_THAT(result.at("message").at("text"), Contains("32-way") && Contains("a#.cu:3: pad each row by 1"));
  const auto& edit = result.at("fixes").at(0).at("artifactChanges").at(0).at("replacements").at(0);
  CHECK(edit.at("deletedRegion").at("charOffset") == kFixable.find("32];"));
  CHECK(edit.at("insertedContent").at("text") == "32 + 1");
  CHECK(log.at("invocations").at(0).at("executionSuccessful") == false);
}

TEST_CASE_METHOD(WorkingFolder, "SARIF passes its schema") {
  const std::string schema = LDS_BUILD_DIR "/sarif-schema.json";
  if (!std::filesystem::exists(schema) || !std::filesystem::exists("/usr/bin/jsonschema")) {
    WARN("SKIPPED: there is no schema, or nothing to check it with");
    return;
  }
  add("a.cu", "#include <absent.h>\n" + kFixable + "__global__ void broken() { absent(); }");
  add("empty/none.txt", "");
  add("out.sarif", lds_lint("--format sarif " + GENERATE(as<std::string>(), "a.cu absent.cu", "empty")).output);
  const Finished check = execute({{"/usr/bin/jsonschema", "-i", "out.sarif", schema}});
  INFO(check.errors);
  CHECK(check.succeeded());
}

TEST_CASE_METHOD(WorkingFolder, "a user's text cannot become a link in SARIF or a command on GitHub") {
  add("[a](b){0},c:%0A\n::error::.cu", kFixable);
  CHECK_THAT(lds_lint("--format sarif .").output, Contains(R"(Fix at \\[a\\](b){{0}},c)"));
  const std::string output = lds_lint("--format github .").output;
  CHECK_THAT(output, Catch::StartsWith(
                         "::warning title=lds-lint "
                         "(bank-conflict),file=[a](b){0}%2Cc%3A%250A?%3A%3Aerror%3A%3A.cu,line=4,col=10::32-way"));
  CHECK_THAT(output, Contains("\n::notice title=lds-lint (uncoalesced-global)"));
  CHECK(std::ranges::count(output, '\n') == 3);
}

TEST_CASE("a compiler's problem matcher finds each warning and nothing else") {
  const std::string output = lds_lint("--stdin-filename src/a.cu -", kFixable).output;
  const std::regex gcc(R"((?:^|\n)(.*?):(\d+):(\d*):?\s+(?:fatal\s+)?(warning|error):\s+(.*))");
  const std::vector<std::smatch> found(std::sregex_iterator(output.begin(), output.end(), gcc), {});
  REQUIRE(found.size() == 1);
  CHECK(found[0].format("$1 $2 $5") == "src/a.cu 4 32-way bank conflict writing 'a' [bank-conflict]");
}

TEST_CASE("each code has a page, which the help lists and the tool prints") {
  for (const std::string_view name : kFindingCodes) {
    const std::string code(name);
    CHECK(lds_lint("--explain " + code).output == read_file(project_path("docs/findings/" + code + ".md")));
    CHECK_THAT(lds_lint("--help").output, Contains("\n  " + code + " "));
  }
  CHECK_THAT(lds_lint("--explain=bank-conflicts").errors, Contains("did you mean bank-conflict?"));
}

}  // namespace
}  // namespace lds::test
