#include "analyzer/report/sweep_report.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <nlohmann/json.hpp>

#include "model/prediction/prediction_json.h"
#include "support/table.h"
#include "support/text.h"

namespace lds {
namespace {

using Json = nlohmann::ordered_json;
using Cells = std::vector<std::string>;

constexpr int kSweepFormat = 1;

Cells cells_of(const SweepVariant::Row& row) {
  const KernelPrediction& kernel = row.kernel;
  return {shortened(kernel.name),
          kernel.architecture,
          format_dim3(kernel.block),
          fmt::format("{}{}", name_of(kernel.totals.certainty), kernel.grid ? "" : ", for one block"),
          format_count(kernel.totals.all_cycles()),
          format_count(kernel.totals.conflict_cycles),
          row.shared_bytes ? grouped(static_cast<double>(*row.shared_bytes)) : "?",
          row.blocks_per_unit ? std::to_string(*row.blocks_per_unit) : "?"};
}

Json json_of(const SweepVariant::Row& row) {
  const Json whole = json_of(row.kernel);
  Json json;
  for (const char* field : {"name", "arch", "grid", "block", "totals"}) json[field] = whole.at(field);
  json["shared_bytes"] = row.shared_bytes ? Json(*row.shared_bytes) : Json();
  json["registers"] = row.kernel.register_use ? Json(row.kernel.register_use->registers) : Json();
  json["blocks_per_unit"] = row.blocks_per_unit ? Json(*row.blocks_per_unit) : Json();
  return json;
}

}  // namespace

std::string to_text(const Sweep& sweep) {
  constexpr std::size_t kColumnsOfWords = 4;
  std::vector<Cells> table = {sweep.names};
  llvm::append_values(table.front(), "kernel", "arch", "block", "certainty", "cycles", "conflicts", "bytes", "blocks");
  bool lacks_registers = false;
  for (const SweepVariant& variant : sweep.variants) {
    for (const SweepVariant::Row& row : variant.rows) {
      llvm::append_range(table.emplace_back(variant.values), cells_of(row));
      lacks_registers |= !row.kernel.register_use;
    }
    if (!variant.errors.empty()) {
      const Failure& error = variant.errors.front();
      table.emplace_back(variant.values)
          .push_back(fmt::format("error: {}{}", error.location.line != 0 ? cite(error.location, "") + ": " : "",
                                 error.message));
    } else if (variant.rows.empty()) {
      table.emplace_back(variant.values).emplace_back("no kernel that was analysed accesses shared memory");
    }
  }
  std::string text;
  for (const std::string& line : table_lines(table, sweep.names.size() + kColumnsOfWords))
    text += printable_line(line) + "\n";
  return lacks_registers ? text + "the blocks on a compute unit leave registers aside; --confirm counts those too\n"
                         : text;
}

std::string to_json(const Sweep& sweep) {
  Json variants = Json::array();
  for (const SweepVariant& variant : sweep.variants) {
    Json json = {{"values", Json::object()}, {"kernels", Json::array()}, {"errors", Json::array()}};
    for (const auto& [name, value] : llvm::zip_equal(sweep.names, variant.values)) json["values"][name] = value;
    for (const SweepVariant::Row& row : variant.rows) json["kernels"].push_back(json_of(row));
    for (const Failure& error : variant.errors) {
      json["errors"].push_back(json_of(error.location));
      json["errors"].back()["message"] = error.message;
    }
    variants.push_back(std::move(json));
  }
  return Json{{"sweep", kSweepFormat}, {"variants", variants}}.dump(2, ' ', false, Json::error_handler_t::replace) +
         "\n";
}

}  // namespace lds
