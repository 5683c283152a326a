#include "analyzer/report/sarif_report.h"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "analyzer/project/source_file.h"
#include "analyzer/report/finding_docs.h"
#include "analyzer/report/messages.h"
#include "support/text.h"

namespace lds {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kBase = "%SRCROOT%";

std::string uri_path(std::string_view path) {
  std::string uri;
  for (const unsigned char byte : path) {
    const bool is_plain = std::isalnum(byte) != 0 || std::string_view("/-._~").find(byte) != std::string_view::npos;
    uri += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

/// From the working folder if it lies below that, as code scanning needs.
Json artifact(const std::string& file) {
  const std::filesystem::path whole = std::filesystem::absolute(file).lexically_normal();
  const std::filesystem::path relative = whole.lexically_relative(std::filesystem::current_path());
  if (relative.empty() || *relative.begin() == "..") return {{"uri", "file://" + uri_path(whole.string())}};
  return {{"uri", uri_path(relative.string())}, {"uriBaseId", kBase}};
}

/// In SARIF's plain text, braces make placeholders, and `[text](target)` a link.
Json message(std::string_view text) {
  const bool could_link = text.find("](") != std::string_view::npos;
  std::string plain;
  for (const char c : text) {
    if (c == '{' || c == '}') plain += c;
    if (could_link && (c == '[' || c == ']' || c == '\\')) plain += '\\';
    plain += c;
  }
  return {{"text", plain}};
}

Json location(const Location& place, const Excerpt& excerpt) {
  Json physical = {{"artifactLocation", artifact(place.file)}};
  if (place.line != 0) physical["region"] = {{"startLine", place.line}};
  if (place.line != 0 && excerpt.begin < excerpt.end) {
    const std::string_view line = excerpt.line;
    physical["region"]["startColumn"] = letters_in(line.substr(0, excerpt.begin)) + 1;
    physical["region"]["endColumn"] = letters_in(line.substr(0, excerpt.end)) + 1;
  }
  return {{"physicalLocation", physical}};
}

Json json_of(const Fix& fix, std::string_view source) {
  Json replacements = Json::array();
  for (const TextEdit& edit : fix.edits) {
    const Json region = {{"charOffset", letters_in(source.substr(0, edit.offset))},
                         {"charLength", letters_in(source.substr(edit.offset, edit.length))}};
    replacements.push_back({{"deletedRegion", region}, {"insertedContent", {{"text", edit.replacement}}}});
  }
  return {{"description", message(fix.message)},
          {"artifactChanges",
           Json::array({{{"artifactLocation", artifact(shortest_path(fix.file))}, {"replacements", replacements}}})}};
}

Json result(const Finding& finding, const Report& report) {
  Json json = {{"ruleId", name_of(finding.code)},
               {"ruleIndex", static_cast<int>(finding.code)},
               {"level", name_of(finding.severity)},
               {"message", message(whole_message(finding, report))},
               {"locations", Json::array({location(finding.location, finding.excerpt)})}};
  if (!finding.fix) return json;
  const Fix& fix = report.fixes[*finding.fix];
  json["relatedLocations"] = Json::array({location(fix.location, fix.excerpt)});
  json["relatedLocations"][0]["message"] = message(fix.message);
  if (fix.is_allowed) json["fixes"] = Json::array({json_of(fix, report.sources.at(fix.file))});
  return json;
}

Json rules() {
  Json all = Json::array();
  for (const std::string_view name : kFindingCodes) {
    const FindingCode code = code_named(name).value();
    Json help = message(page_of(code));
    help["markdown"] = page_of(code);
    all.push_back({{"id", name},
                   {"shortDescription", message(gist_of(code))},
                   {"fullDescription", message(gist_of(code))},
                   {"help", help}});
  }
  return all;
}

Json invocation(const Report& report) {
  Json notifications = Json::array();
  for (const Failure& failure : report.failures) {
    notifications.push_back({{"level", "error"}, {"message", message(failure.message)}});
    if (!failure.location.file.empty())
      notifications.back()["locations"] = Json::array({location(failure.location, failure.excerpt)});
  }
  return {{"executionSuccessful", report.failures.empty()}, {"toolExecutionNotifications", notifications}};
}

}  // namespace

std::string to_sarif(const Report& report, std::string_view version) {
  Json results = Json::array();
  for (const Finding& finding : report.findings) results.push_back(result(finding, report));
  const Json run = {{"tool", {{"driver", {{"name", "lds-lint"}, {"version", version}, {"rules", rules()}}}}},
                    {"invocations", Json::array({invocation(report)})},
                    {"originalUriBaseIds",
                     {{kBase, {{"uri", "file://" + uri_path((std::filesystem::current_path() / "").string())}}}}},
                    {"columnKind", "unicodeCodePoints"},
                    {"results", results}};
  const Json log = {
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", Json::array({run})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace lds
