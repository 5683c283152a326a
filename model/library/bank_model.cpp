#include "lds/bank_model.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "model/hardware/bank_cost.h"
#include "model/hardware/catalog.h"

namespace lds {
namespace {

constexpr unsigned kRowsInMatrix = 8;

InstructionShape shape_of(const std::string& operation, unsigned bytes, std::size_t lanes) {
  const auto* name = std::ranges::find(kOperationNames, operation);
  if (name == kOperationNames.end())
    throw std::invalid_argument(fmt::format("'{}' is none of {}", operation, fmt::join(kOperationNames, ", ")));
  InstructionShape shape{static_cast<Operation>(name - kOperationNames.begin()), bytes};
  if (shape.operation != Operation::matrix_load && shape.operation != Operation::matrix_store) return shape;
  if (lanes != 8 && lanes != 16 && lanes != 32)
    throw std::invalid_argument("a matrix instruction takes 8, 16 or 32 rows");
  shape.matrices = lanes / kRowsInMatrix;
  return shape;
}

}  // namespace

struct BankModel::Rules {
  Architecture architecture;
};

BankModel::BankModel(const std::string& architecture)
    : rules_(std::make_shared<Rules>(Rules{find_architecture(architecture)})) {}

unsigned BankModel::wave_size() const { return rules_->architecture.wave_size; }

std::optional<BankModel::Cost> BankModel::cost(const std::string& operation, unsigned bytes,
                                               const std::vector<std::int64_t>& addresses) const {
  if (addresses.size() > wave_size())
    throw std::invalid_argument(fmt::format("{} addresses for a wave of {}", addresses.size(), wave_size()));
  LaneAddresses by_lane{};
  LaneMask active = 0;
  for (unsigned lane = 0; lane < addresses.size(); ++lane) {
    if (addresses[lane] == kInactive) continue;
    if (addresses[lane] < 0) throw std::invalid_argument(fmt::format("lane {} has a negative address", lane));
    by_lane[lane] = addresses[lane];
    active |= lane_bit(lane);
  }
  const auto found = bank_cost(rules_->architecture, shape_of(operation, bytes, addresses.size()), by_lane, active);
  return found ? std::optional(Cost{found->cycles, found->conflict_cycles, found->ways}) : std::nullopt;
}

}  // namespace lds
