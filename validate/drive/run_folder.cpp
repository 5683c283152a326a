#include "validate/drive/run_folder.h"

#include <array>
#include <ctime>
#include <nlohmann/json.hpp>

#include "support/input_error.h"
#include "validate/drive/sha256.h"

namespace lds::validate {
namespace {

constexpr int kFormat = 1;

std::string now_in_utc() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts))};
}

}  // namespace

Path counters_in(const Path& folder, Vendor vendor) {
  return folder / (vendor == Vendor::amd ? "counters" : "counters.csv");
}

RunFolder RunFolder::create(const Path& chosen, const std::string& usual) {
  const auto is_taken = [](const Path& path) {
    return std::filesystem::exists(path) && !(std::filesystem::is_directory(path) && std::filesystem::is_empty(path));
  };
  if (is_taken(chosen))
    throw InputError("'{}' is not an empty folder; choose another --out, so that nothing in it is lost",
                     chosen.string());
  Path path = chosen.empty() ? Path(usual) : chosen;
  for (unsigned number = 2; is_taken(path); ++number) path = fmt::format("{}-{}", usual, number);
  return RunFolder(path);
}

RunFolder RunFolder::open(const Path& path) {
  RunFolder folder(path);
  const std::string text = read_bytes(path / "run.json");
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    if (json.at("format") != kFormat)
      throw InputError("it has format {}, and this version reads {}", json.at("format").dump(), kFormat);
    const auto field = [&](const char* key) { return json.at(key).get<std::string>(); };
    folder.record_ = {field("architecture"), field("predictions"), field("predictions_sha256"),
                      field("sealed_at"),    field("compiler"),    field("version")};
  } catch (const std::exception& error) {
    throw InputError("cannot read '{}': {}", (path / "run.json").string(), error.what());
  }
  return folder;
}

void RunFolder::seal(RunRecord record, std::string_view predictions) {
  record_ = std::move(record);
  record_.predictions_sha256 = sha256(predictions);
  record_.sealed_at = now_in_utc();
  record_.version = LDS_VERSION;
  write_bytes(path_ / record_.predictions, predictions);
  const nlohmann::ordered_json json = {{"format", kFormat},
                                       {"architecture", record_.architecture},
                                       {"predictions", record_.predictions},
                                       {"predictions_sha256", record_.predictions_sha256},
                                       {"sealed_at", record_.sealed_at},
                                       {"compiler", record_.compiler},
                                       {"version", record_.version}};
  write_bytes(path_ / "run.json", json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

std::string RunFolder::sealed_predictions() const {
  const Path file = path_ / Path(record_.predictions).filename();
  std::string predictions = read_bytes(file);
  if (sha256(predictions) != record_.predictions_sha256) {
    throw InputError(
        "'{}' has changed since it was hashed before the run; restore it, or hold the new one against the counters "
        "with `lds-validate compare`",
        file.string());
  }
  return predictions;
}

}  // namespace lds::validate
