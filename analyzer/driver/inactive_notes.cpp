#include "analyzer/driver/inactive_notes.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <llvm/ADT/ArrayRef.h>
#include "analyzer/driver/apply_policy.h"
#include "support/text.h"

namespace lds {
namespace {

constexpr std::size_t kMostBranchesNamed = 6;

Finding note_for(const std::vector<InactiveCode>& branches) {
  const InactiveCode& first = branches.front();
  Finding note{FindingCode::not_analysed, Severity::note, first.location,
               "this code is not analysed, as this build leaves it out; it is compiled " + first.way_in, first.excerpt};
  for (const InactiveCode& other : llvm::ArrayRef(branches).take_front(kMostBranchesNamed).drop_front())
    note.details.push_back(
        fmt::format("nor is {}:{}, which is compiled {}", other.location.file, other.location.line, other.way_in));
  if (branches.size() > kMostBranchesNamed)
    note.details.push_back(
        fmt::format("and {}", counted(branches.size() - kMostBranchesNamed, "more branch", "more branches")));
  return note;
}

}  // namespace

void note_inactive_code(std::vector<AnalysedFile>& files) {
  std::set<BranchId> taken;
  for (const AnalysedFile& file : files)
    taken.insert(file.result.diagnostics.taken.begin(), file.result.diagnostics.taken.end());
  for (const std::string& file : files_seen(files)) taken.emplace(file, 0);
  Configs configs;
  std::set<BranchId> told;
  for (AnalysedFile& file : files) {
    FileDiagnostics& diagnostics = file.result.diagnostics;
    std::erase_if(diagnostics.inactive, [&](const InactiveCode& code) {
      return taken.contains(code.branch) || configs.of_file(code.branch.first)->excludes(code.branch.first);
    });
    std::vector<InactiveCode> untold;
    llvm::copy_if(diagnostics.inactive, std::back_inserter(untold),
                  [&](const InactiveCode& code) { return told.insert(code.branch).second; });
    if (!untold.empty()) diagnostics.notes.push_back(note_for(untold));
  }
}

}  // namespace lds
