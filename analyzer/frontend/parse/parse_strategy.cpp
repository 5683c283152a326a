#include "analyzer/frontend/parse/parse_strategy.h"

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/parse/launch_comments.h"
#include "analyzer/frontend/parse/launch_repair.h"
#include "analyzer/project/cuda_toolkit.h"

namespace lds {
namespace {

/// An instance of a device function takes one round, and the kernel that calls it another.
constexpr int kMostAmendments = 2;

std::ptrdiff_t whole_kernels_in(const ParsedFile& parsed) {
  if (parsed.fatal_error() != nullptr) return -1;
  return llvm::count_if(parsed.program().kernels, [&](const clang::FunctionDecl* kernel) {
    return parsed.is_wanted(*kernel) && parsed.taint().tainting_error(*kernel) == nullptr;
  });
}

class Reader {
 public:
  explicit Reader(const ParseRequest& request) : request_(request) {}

  BestReading read() {
    SourcePatches first;
    if (request_.only_kernel && request_.only_kernel->ends_with('>')) first.instances = {*request_.only_kernel};
    best_ = std::make_unique<ParsedFile>(request_, request_.headers.value_or(HeaderSet::stand_ins), first);
    bool has_tried_all = try_more_headers([](const ParseLosses& s) { return s.broken_kernels != 0; });
    for (int round = 0; round < kMostAmendments && best_->fatal_error() == nullptr; ++round) {
      SourcePatches more = patches_needed();
      if (more == best_->patches()) break;
      auto amended = std::make_unique<ParsedFile>(request_, best_->headers(), std::move(more));
      if (amended->fatal_error() != nullptr && amended->patches().instances == best_->patches().instances) break;
      has_tried_all &= amended->patches().instances == best_->patches().instances;
      best_ = std::move(amended);
    }
    // Launches that were mended for other headers stay so.
    const std::optional<HeaderSet> mended_for =
        best_->patches().repaired_texts.empty() ? std::nullopt : std::optional(best_->headers());
    if (!has_tried_all) try_more_headers([](const ParseLosses& s) { return s != ParseLosses(); });
    const bool is_repeatable = !mended_for || mended_for == best_->headers();
    return {std::move(best_), is_repeatable};
  }

 private:
  /// The bare stand-ins are ten times quicker to read, so more is read only for what they lack. Returns whether there
  /// is nothing more to try.
  bool try_more_headers(bool (*is_lacking)(const ParseLosses&)) {
    if (request_.headers) return true;
    const bool has_toolkit =
        request_.target.vendor == Vendor::nvidia && request_.dialect == Dialect::cuda && find_cuda_toolkit();
    for (const HeaderSet headers : {HeaderSet::toolkit, HeaderSet::with_library}) {
      if (!is_lacking(best_->losses())) return false;
      if (headers == best_->headers() || (headers == HeaderSet::toolkit && !has_toolkit)) continue;
      auto next = std::make_unique<ParsedFile>(request_, headers, best_->patches());
      // These headers may bring launches to light that the others did not get as far as.
      if (next->fatal_error() == nullptr && next->losses().lost_launches > best_->losses().lost_launches) {
        SourcePatches mended = next->patches();
        for (auto& [path, text] : repairs_of(*next)) mended.repaired_texts[path] = std::move(text);
        next = std::make_unique<ParsedFile>(request_, headers, std::move(mended));
      }
      const auto errors = [](const ParsedFile& parsed) {
        return std::tuple(-whole_kernels_in(parsed), parsed.losses(), parsed.parser().errors().errors().size());
      };
      if (errors(*next) < errors(*best_)) best_ = std::move(next);
    }
    return true;
  }

  SourcePatches patches_needed() const {
    SourcePatches patches = best_->patches();
    if (patches.repaired_texts.empty()) patches.repaired_texts = repairs_of(*best_);
    const HostProgram& program = best_->program();
    for (const clang::FunctionDecl* pattern : program.kernel_templates) add_instances(*pattern, patches);
    const bool names_no_kernel =
        request_.only_kernel &&
        llvm::none_of(program.kernels, [&](const clang::FunctionDecl* k) { return best_->is_wanted(*k); });
    for (const clang::FunctionDecl* function : program.device_functions) {
      if (function->isDependentContext()) {
        add_instances(*function, patches);
      } else if (best_->is_wanted(*function) && !function->isInvalidDecl() &&
                 (names_no_kernel || !hints_for(*function, *best_, request_.configured).hints.empty())) {
        patches.wrappers.emplace(display_name(*function), wrapper_for(*function));
      }
    }
    return patches;
  }

  /// The text of the file itself has the amendments behind it by now, and they will be added again.
  static std::map<std::string, std::string> repairs_of(const ParsedFile& parsed) {
    std::map<std::string, std::string> texts = repair_launches(parsed.ast(), parsed.taint());
    for (auto& [path, text] : texts) text.erase(std::min(text.rfind(kPatchStart), text.size()));
    return texts;
  }

  void add_instances(const clang::FunctionDecl& pattern, SourcePatches& patches) const {
    if (!best_->is_wanted(pattern)) return;
    for (const LaunchHint& hint : written_hints(pattern, *best_, request_.configured).hints) {
      if (!hint.template_arguments.empty()) patches.instances.insert(instance_named_by(hint, pattern));
    }
  }

  const ParseRequest& request_;
  std::unique_ptr<ParsedFile> best_;
};

}  // namespace

BestReading read_at_best(const ParseRequest& request) { return Reader(request).read(); }

}  // namespace lds
