#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lds {

/// The bank rules of one GPU. It may be copied, and used from several threads.
class __attribute__((visibility("default"))) BankModel {
 public:
  /// What one wave pays for one instruction.
  struct Cost {
    unsigned cycles = 0;
    unsigned conflict_cycles = 0;
    unsigned ways = 0;  ///< 1 if it is free of conflicts.
  };

  /// Stands for the address of a lane that takes no part.
  static constexpr std::int64_t kInactive = -1;

  /// Takes what `lds-lint --arch` does: a chip such as "gfx942", or the path of an architecture file.
  /// Throws std::runtime_error.
  explicit BankModel(const std::string& architecture);

  unsigned wave_size() const;

  /// `operation` is one of an architecture file's, such as "load" or "store", and `bytes` are for each lane.
  /// `addresses` are in bytes, from lane 0 on; the lanes past its end are inactive. For "matrix_load" and
  /// "matrix_store" they are the rows, eight for each matrix.
  /// There is no cost if an address is misaligned, or if no rule is known. Throws std::invalid_argument.
  std::optional<Cost> cost(const std::string& operation, unsigned bytes,
                           const std::vector<std::int64_t>& addresses) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace lds
