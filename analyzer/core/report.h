#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/core/caveat.h"
#include "analyzer/core/refusal.h"
#include "analyzer/core/text_edit.h"
#include "model/prediction/prediction.h"

namespace lds {

enum class FindingCode : std::uint8_t {
  bank_conflict,
  possible_conflict,
  uncoalesced_global,
  not_analysed,
  deleted_access,
  compiler_differs,
  missing_header,
  unmet_expectation,
  unused_suppression,
  split_async_copy,
  misaligned_bulk_copy,
};

/// In the order of FindingCode. Each has a page in docs/findings/.
inline constexpr auto kFindingCodes = std::to_array<std::string_view>(
    {"bank-conflict", "possible-conflict", "uncoalesced-global", "not-analysed", "deleted-access", "compiler-differs",
     "missing-header", "unmet-expectation", "unused-suppression", "split-async-copy", "misaligned-bulk-copy"});

enum class Severity : std::uint8_t { note, warning };

/// What keeps a finding out of the report.
enum class SuppressedBy : std::uint8_t { nothing, config, comment, baseline, exclusion };

struct Finding {
  FindingCode code = FindingCode::bank_conflict;
  Severity severity = Severity::note;
  Location location;
  std::string message;
  Excerpt excerpt;
  std::vector<std::string> details;
  std::vector<std::size_t> kernels;  ///< Indices into Report::kernels. The details describe the first.
  std::string array;
  double lost_cycles = 0;          ///< In the launch that loses the most.
  std::optional<std::size_t> fix;  ///< Into Report::fixes.
  std::uint64_t degree = 0;        ///< The ways of a conflict, or how many times too many sectors are touched.
  SuppressedBy suppressed_by = SuppressedBy::nothing;
  ArrayId array_id;
  CallChain calls;
  double share = 0;  ///< Of the kernel's LDS cycles, the part that is lost here.
  /// Neighbours that have the same one are told as one finding in the text. It is compared, and never shown.
  std::string cause;
  std::vector<std::string> include_folders;  ///< Those that -I would have to name, if it is about missing headers.
};

/// What another layout does for one launch on one architecture.
struct FixEffect {
  struct State {
    WeighedCycles cycles;  ///< Of the array's accesses.
    std::int64_t shared_bytes = 0;
    std::optional<unsigned> blocks_per_unit;
    std::optional<RegisterUse> register_use;
    std::int64_t dynamic_bytes = 0;  ///< The part of `shared_bytes` that the launch gives.
  };

  std::string kernel;
  std::string architecture;
  Dim3 block = {1, 1, 1};
  std::string layout;  ///< Such as "pad each row by 1".
  State before;
  State after;
};

/// Advice on the accesses to an array, or on where it starts.
struct Hint {
  std::string kind;
  Location location;
  std::string message;
  double cycles_saved = 0;
  double sectors_saved = 0;
};

/// A layout that the search has tried and not offered.
struct RejectedLayout {
  std::string layout;
  std::optional<WeighedCycles> cycles;  ///< Unset if it would break up a wide access or a copy.
};

/// What can be done about the conflicts of one array.
struct Fix {
  enum class Kind : std::uint8_t {
    edit,    ///< The edited source was analysed again.
    layout,  ///< The accesses were costed in another layout, which is left to the user.
    none,
  };

  Kind kind = Kind::none;
  std::string array;
  Location location;  ///< Of the declaration, or of the number that the edit changes.
  Excerpt excerpt;
  Location declaration;     ///< It is `location`, unless that is a knob or a tile in the declaration's file.
  std::string replacement;  ///< For what the excerpt underlines.
  std::string message;
  std::vector<std::string> details;
  std::optional<Refusal> refusal;  ///< Why there is no edit.
  std::optional<Caveat> caveat;    ///< Why the edit is unsafe.
  std::vector<Caveat> more_caveats;
  bool is_allowed = false;  ///< It is an edit that --fix makes: a safe one, or any under --unsafe-fixes.
  std::string pattern;      ///< The name of a well-known cause.
  std::vector<FixEffect> effects;
  std::string file;  ///< That the edits are for.
  std::vector<TextEdit> edits;
  std::string patch;
  std::vector<SharedAccess> accesses_before;  ///< To the array, in the first of the effects.
  std::vector<SharedAccess> accesses_after;
  std::vector<Hint> hints;
  std::vector<RejectedLayout> rejected;  ///< If there is no layout to offer, and an explanation is asked for.
  WeighedCycles cycles_as_is;            ///< To compare those with.
  std::map<std::string, std::string> renamed_kernels;  ///< The new names of those whose template arguments it changes.
};

/// Something that kept lds-lint from doing its job.
struct Failure {
  Location location;
  std::string message;
  Excerpt excerpt;
};

/// A kernel, a template or a device function of which nothing was analysed. A finding or a failure says why.
struct SkippedKernel {
  Location location;
  std::string name;

  auto operator<=>(const SkippedKernel&) const = default;
};

/// The architectures that the flags name and that were not analysed for, each with whether lds-lint knows it.
using OtherTargets = std::map<std::string, bool>;

struct Report {
  std::vector<KernelPrediction> kernels;
  std::vector<Finding> findings;
  std::vector<Finding> silenced;
  std::vector<Failure> failures;
  std::vector<std::string> excluded_files;  ///< Of those that were named.
  std::vector<std::string> files_without_kernels;
  std::set<std::string> files;  ///< All that it speaks for, headers too, by their real paths.
  std::set<SkippedKernel> skipped;
  OtherTargets other_targets;
  std::string dump;  ///< What --dump asks for.
  std::vector<Fix> fixes;
  std::vector<Fix> applied;  ///< The rest of the report is of the source with these made.
  std::map<std::string, std::string>
      sources;  ///< The texts that were analysed, by Fix::file or Location::file, as needed.
};

std::string_view name_of(FindingCode code);
std::string_view name_of(Severity severity);
std::string_view name_of(SuppressedBy suppressed_by);
std::string_view name_of(Fix::Kind kind);
/// The flags that would put these folders on the include path, in a sentence.
std::string suggest_include_folders(const std::vector<std::string>& folders);

std::optional<FindingCode> code_named(std::string_view name);

}  // namespace lds
