#include "tests/benchmark/edited_copy.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/files.h"
#include "support/input_error.h"

namespace lds::benchmark {
namespace {

namespace fs = std::filesystem;

/// No block has a thread with this index, so the statement changes no count.
constexpr unsigned kFirstUnusedThread = 2000;

std::size_t start_of_line(const std::string& text, unsigned line) {
  std::size_t start = 0;
  for (unsigned i = 1; i < line; ++i) start = text.find('\n', start) + 1;
  return start;
}

}  // namespace

EditedCopy::EditedCopy(ListedSource source, const Path& folder) : source_(std::move(source)), edited_(source_.path) {
  fs::remove_all(folder);
  // A link could lead the edit back to the user's file, so what it points at is copied.
  fs::copy(std::exchange(source_.folder, folder), folder, fs::copy_options::recursive);
}

void EditedCopy::choose_kernel(const std::string& report) {
  const nlohmann::json kernels = nlohmann::json::parse(report).at("kernels");
  const auto first = std::ranges::find_if(kernels, [](const nlohmann::json& kernel) {
    const Path file = Path(kernel.at("file").get<std::string>()).lexically_normal();
    return file.is_relative() && *file.begin() != "..";
  });
  if (first != kernels.end()) edited_ = first->at("file").get<std::string>();
  text_ = read_bytes(source_.folder / edited_);
  body_ = first != kernels.end() ? start_of_line(text_, first->at("line")) : text_.find("__global__");
  // The arguments of `__launch_bounds__` may have braces of their own.
  for (int depth = 0; body_ < text_.size(); ++body_) {
    if (text_[body_] == '{' && depth == 0) return;
    depth += static_cast<int>(text_[body_] == '(') - static_cast<int>(text_[body_] == ')');
  }
  throw InputError("'{}' has no kernel to edit", source_.path.string());
}

void EditedCopy::edit() {
  const std::string statement = fmt::format(" if (threadIdx.x == {}) return;", kFirstUnusedThread + ++edits_);
  write_bytes(source_.folder / edited_, std::string(text_).insert(body_ + 1, statement));
}

}  // namespace lds::benchmark
