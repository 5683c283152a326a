#include "analyzer/frontend/parse/parse_strategy.h"

#include "analyzer/frontend/clang/cuda_toolkit.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/parse/launch_comments.h"
#include "analyzer/frontend/parse/launch_repair.h"

namespace lds {
namespace {

/// An instance of a device function takes one round, and the kernel that calls it another.
constexpr int kMostAmendments = 2;

std::ptrdiff_t whole_kernels_in(const Reading& reading) {
  if (reading.fatal_error() != nullptr) return -1;
  return llvm::count_if(reading.program().kernels, [&](const clang::FunctionDecl* kernel) {
    return reading.is_wanted(*kernel) && reading.damage().error_behind(*kernel) == nullptr;
  });
}

class Reader {
 public:
  explicit Reader(const ParseRequest& request) : request_(request) {}

  BestReading read() {
    Amendments first;
    if (request_.only_kernel && request_.only_kernel->ends_with('>')) first.instances = {*request_.only_kernel};
    best_ = std::make_unique<Reading>(request_, request_.headers.value_or(Headers::stand_ins), first);
    bool has_tried_all = try_more_headers([](const Shortfall& s) { return s.broken_kernels != 0; });
    for (int round = 0; round < kMostAmendments && best_->fatal_error() == nullptr; ++round) {
      Amendments more = amendments_needed();
      if (more == best_->amendments()) break;
      auto amended = std::make_unique<Reading>(request_, best_->headers(), std::move(more));
      if (amended->fatal_error() != nullptr && amended->amendments().instances == best_->amendments().instances) break;
      has_tried_all &= amended->amendments().instances == best_->amendments().instances;
      best_ = std::move(amended);
    }
    // Launches that were mended for other headers stay so.
    const std::optional<Headers> mended_for =
        best_->amendments().repaired_texts.empty() ? std::nullopt : std::optional(best_->headers());
    if (!has_tried_all) try_more_headers([](const Shortfall& s) { return s != Shortfall(); });
    const bool is_repeatable = !mended_for || mended_for == best_->headers();
    return {std::move(best_), is_repeatable};
  }

 private:
  /// The bare stand-ins are ten times quicker to read, so more is read only for what they lack. Returns whether there
  /// is nothing more to try.
  bool try_more_headers(bool (*is_lacking)(const Shortfall&)) {
    if (request_.headers) return true;
    const bool has_toolkit =
        request_.target.vendor == Vendor::nvidia && request_.dialect == Dialect::cuda && find_cuda_toolkit();
    for (const Headers headers : {Headers::toolkit, Headers::with_library}) {
      if (!is_lacking(best_->shortfall())) return false;
      if (headers == best_->headers() || (headers == Headers::toolkit && !has_toolkit)) continue;
      auto next = std::make_unique<Reading>(request_, headers, best_->amendments());
      // These headers may bring launches to light that the others did not get as far as.
      if (next->fatal_error() == nullptr && next->shortfall().lost_launches > best_->shortfall().lost_launches) {
        Amendments mended = next->amendments();
        for (auto& [path, text] : repairs_of(*next)) mended.repaired_texts[path] = std::move(text);
        next = std::make_unique<Reading>(request_, headers, std::move(mended));
      }
      const auto faults = [](const Reading& reading) {
        return std::tuple(-whole_kernels_in(reading), reading.shortfall(), reading.parser().errors().errors().size());
      };
      if (faults(*next) < faults(*best_)) best_ = std::move(next);
    }
    return true;
  }

  Amendments amendments_needed() const {
    Amendments amendments = best_->amendments();
    if (amendments.repaired_texts.empty()) amendments.repaired_texts = repairs_of(*best_);
    const HostProgram& program = best_->program();
    for (const clang::FunctionDecl* pattern : program.kernel_templates) add_instances(*pattern, amendments);
    const bool names_no_kernel =
        request_.only_kernel &&
        llvm::none_of(program.kernels, [&](const clang::FunctionDecl* k) { return best_->is_wanted(*k); });
    for (const clang::FunctionDecl* function : program.device_functions) {
      if (function->isDependentContext()) {
        add_instances(*function, amendments);
      } else if (best_->is_wanted(*function) && !function->isInvalidDecl() &&
                 (names_no_kernel || !hints_for(*function, *best_, request_.configured).hints.empty())) {
        amendments.wrappers.emplace(display_name(*function), wrapper_for(*function));
      }
    }
    return amendments;
  }

  /// The text of the file itself has the amendments behind it by now, and they will be added again.
  static std::map<std::string, std::string> repairs_of(const Reading& reading) {
    std::map<std::string, std::string> texts = repair_launches(reading.ast(), reading.damage());
    for (auto& [path, text] : texts) text.erase(std::min(text.rfind(kAmendmentStart), text.size()));
    return texts;
  }

  void add_instances(const clang::FunctionDecl& pattern, Amendments& amendments) const {
    if (!best_->is_wanted(pattern)) return;
    for (const LaunchHint& hint : written_hints(pattern, request_.configured).hints) {
      if (!hint.template_arguments.empty()) amendments.instances.insert(instance_named_by(hint, pattern));
    }
  }

  const ParseRequest& request_;
  std::unique_ptr<Reading> best_;
};

}  // namespace

BestReading read_at_best(const ParseRequest& request) { return Reader(request).read(); }

}  // namespace lds
