#include "model/prediction/count.h"

#include "support/text.h"

namespace lds {

std::string format_count(const Count& count) {
  std::string low = grouped(static_cast<double>(count.low));
  if (count.is_exact()) return low;
  return count.high == kUnbounded ? low + " or more" : low + " to " + grouped(static_cast<double>(count.high));
}

}  // namespace lds
