#include "analyzer/driver/apply_fixes.h"

#include <llvm/ADT/STLExtras.h>

#include <fmt/format.h>
#include "analyzer/driver/fix_search.h"
#include "analyzer/fix/patch.h"
#include "analyzer/project/held_signals.h"
#include "analyzer/project/stored_file.h"
#include "support/input_error.h"
#include "support/text.h"

namespace lds {
namespace {

/// One round of edits is nearly always enough. Each further round must remove a fifth of some array's conflicts.
constexpr int kMostRounds = 8;

/// Like `lint`, but it starts from the recipes of the round before, leaves those of this one, and keeps time for the
/// next.
Report lint_round(std::span<const Input> inputs, const LintOptions& options, JobRunner& runner,
                  RecipesByInput& recipes) {
  Analysis analysis = analyse(inputs, options, runner, recipes);
  for (const AnalysedFile& file : analysis.files) recipes[file.input] = file.result.recipes;
  runner.time().reserve();
  std::vector<Fix> fixes = find_fixes(analysis.files, analysis.texts, options, runner);
  runner.time().release();
  return make_report(std::move(analysis), std::move(fixes), options, runner);
}

/// `report` has the texts as they were before the edits.
void follow_edits(RecipesByInput& recipes, const EditsByFile& edits, const Report& report) {
  for (Recipes& own : llvm::make_second_range(recipes)) {
    own = after_edits(std::move(own), edits,
                      [&](const std::string& path) -> std::string_view { return report.sources.at(path); });
    forget_host_launches(own);
  }
}

/// An instance that --kernel names is no longer launched once an edit has changed its template arguments.
void follow_renaming(const Fix& fix, std::vector<std::string>& kernels) {
  for (const auto& [before, after] : fix.renamed_kernels) {
    for (std::string& name : kernels) {
      if (without_blanks(before).ends_with(without_blanks(name))) name = after;
    }
  }
}

}  // namespace

std::string FixedSources::patch() const {
  std::string text;
  for (const auto& [path, change] : changes) {
    const std::string mark = mark_of(path);
    text += unified_diff(path, mark + change.before, mark + change.after);
  }
  return text;
}

bool FixedSources::write() {
  const HeldSignals no_half_done_fix({SIGINT, SIGTERM, SIGHUP});
  return std::erase_if(changes, [&](const auto& entry) {
           const auto& [path, change] = entry;
           try {
             if (read_source(path).text != change.before)
               throw InputError("not edited: it has changed since it was analysed");
             write_atomically(path, mark_of(path) + change.after);
             return false;
           } catch (const InputError& error) {
             unwritten.push_back({{shortest_path(path)}, error.what()});
             std::erase_if(report.applied, [&](const Fix& fix) { return fix.file == path; });
             return true;
           }
         }) == 0;
}

void FixedSources::report_what_is_stored(std::span<const Input> inputs, LintOptions options) {
  for (const auto& [path, change] : changes) options.edited_texts[path] = change.after;
  std::vector<Fix> applied = std::move(report.applied);
  report = lint(inputs, options);
  report.applied = std::move(applied);
  llvm::append_range(report.failures, unwritten);
}

FixedSources lint_and_fix(std::span<const Input> inputs, LintOptions options) {
  JobRunner runner(options);
  runner.keep_results();
  RecipesByInput recipes;
  FixedSources fixed{lint_round(inputs, options, runner, recipes)};
  std::vector<Fix> applied;
  for (int round = 0; round < kMostRounds; ++round) {
    EditsByFile edits;
    const auto offered = llvm::make_filter_range(fixed.report.fixes, [](const Fix& fix) { return fix.is_allowed; });
    for (const Fix& fix : offered) llvm::append_range(edits[fix.file], fix.edits);
    if (edits.empty()) break;
    for (const auto& [path, own] : edits) options.edited_texts[path] = apply_edits(fixed.report.sources.at(path), own);
    follow_edits(recipes, edits, fixed.report);
    for (const Fix& fix : offered) follow_renaming(fix, options.kernels);
    Report next = lint_round(inputs, options, runner, recipes);
    // Each edit was checked on the kernels that have the array. This is the rest of the files.
    const auto added = llvm::find_if(next.failures, [&](const Failure& failure) {
      const auto is_in_its_file = [&](const Failure& other) { return other.location.file == failure.location.file; };
      return llvm::count_if(next.failures, is_in_its_file) > llvm::count_if(fixed.report.failures, is_in_its_file);
    });
    if (added != next.failures.end()) {
      for (const std::string& path : llvm::make_first_range(edits))
        fixed.report.failures.push_back({{shortest_path(path)},
                                         fmt::format("not edited, as that would lead to an error in {}: {}",
                                                     added->location.file, added->message)});
      break;
    }
    llvm::append_range(applied, offered);
    for (const std::string& path : llvm::make_first_range(edits))
      fixed.changes.try_emplace(path, fixed.report.sources.at(path)).first->second.after = options.edited_texts[path];
    fixed.report = std::move(next);
  }
  fixed.report.applied = std::move(applied);
  fixed.report.dump = runner.dump();
  return fixed;
}

}  // namespace lds
