#include "analyzer/cli/sweep_option.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/driver/sweep_run.h"
#include "support/input_error.h"

namespace lds {
namespace {

bool has_only(llvm::StringRef text, llvm::StringRef marks) {
  return !text.empty() && llvm::all_of(text, [&](char c) { return llvm::isAlnum(c) || marks.contains(c); });
}

/// `FIRST:LAST` or `FIRST:LAST:STEP`. It stops once there are too many.
void add_range(llvm::StringRef text, std::vector<std::string>& values) {
  const auto [first_text, rest] = text.split(':');
  const auto [last_text, step_text] = rest.split(':');
  std::int32_t first = 0;
  std::int32_t last = 0;
  std::int32_t step = 1;
  if (first_text.getAsInteger(10, first) || last_text.getAsInteger(10, last) ||
      (rest.contains(':') && step_text.getAsInteger(10, step)) || step < 1 || last < first)
    throw InputError("--sweep: a range is FIRST:LAST or FIRST:LAST:STEP, counting upwards; found '{}'", text.str());
  for (std::int64_t value = first; value <= last && values.size() <= kMostVariants; value += step)
    values.push_back(std::to_string(value));
}

}  // namespace

void read_sweep(llvm::StringRef text, std::vector<SweptName>& swept) {
  const auto [name, list] = text.split('=');
  SweptName added{name.trim().str()};
  if (!has_only(added.name, "_.[]") || list.empty())
    throw InputError("--sweep takes a name and its values, as in BK=16,32,64 or PAD=0:16:4; found '{}'", text.str());
  if (llvm::is_contained(llvm::map_range(swept, std::mem_fn(&SweptName::name)), added.name))
    throw InputError("--sweep names '{}' twice", added.name);
  for (llvm::StringRef item : llvm::split(list, ',')) {
    item = item.trim();
    if (item.contains(':') && !item.contains("::")) {
      add_range(item, added.values);
    } else if (has_only(item, "_-:.")) {
      added.values.push_back(item.str());
    } else {
      throw InputError("--sweep: a value is a number or a name; found '{}'", item.str());
    }
  }
  swept.push_back(std::move(added));
  std::size_t variants = 1;
  for (const SweptName& each : swept) variants *= each.values.size();
  if (variants > kMostVariants)
    throw InputError("--sweep: that makes more than the limit of {} variants", kMostVariants);
}

}  // namespace lds
