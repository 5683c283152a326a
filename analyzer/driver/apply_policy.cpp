#include "analyzer/driver/apply_policy.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/policy/baseline.h"
#include "analyzer/policy/comment_rules.h"

namespace lds {
namespace {

void apply_config(const Config& config, Finding& finding) {
  const auto chosen = config.severities.find(finding.code);
  if (chosen == config.severities.end()) return;
  if (!chosen->second) {
    finding.silencer = Silencer::config;
  } else if (finding.code != FindingCode::bank_conflict || finding.severity == Severity::warning) {
    finding.severity = *chosen->second;  // A conflict below the thresholds stays a note.
  }
}

class Sifter {
 public:
  Sifter(std::vector<AnalysedFile>& files, SourceTexts& texts, const LintOptions& options)
      : files_(files), texts_(texts), options_(options) {}

  void sift() {
    for (AnalysedFile& file : files_) excuse_errors_of_others(file.result.gaps);
    apply_comments();
    const std::vector<Remark> remarks = gather_remarks();
    for (const Remark& remark : remarks) {
      apply_config(*configs_.of_file(remark.file), *remark.finding);
      if (is_excluded(remark.file)) remark.finding->silencer = Silencer::exclusion;
    }
    if (options_.baseline)
      options_.baseline->silence(remarks, all_kernels(),
                                 [&](const std::string& file) -> llvm::StringRef { return texts_.of(file); });
  }

 private:
  const std::string& identity(const std::string& path) {
    const auto [entry, is_new] = identities_.try_emplace(path);
    if (is_new) entry->second = identity_of(path);
    return entry->second;
  }

  bool is_excluded(const std::string& file) { return configs_.of_file(file)->excludes(file); }

  bool is_anothers(const std::string& file) {
    return (!options_.own_files.empty() && !options_.own_files.contains(file)) || is_excluded(file);
  }

  /// Those of a whole file stay, since it may be the way to a header that is ours.
  void excuse_errors_of_others(FileGaps& gaps) {
    std::erase_if(gaps.errors, [&](const Failure& error) {
      if (error.location.line == 0 || !is_anothers(identity(error.location.file))) return false;
      gaps.notes.push_back({FindingCode::not_analysed, Severity::note, error.location, error.message, error.excerpt});
      return true;
    });
  }

  std::vector<Remark> gather_remarks() {
    std::vector<Remark> remarks;
    for (AnalysedFile& file : files_) {
      for (Finding& note : file.result.gaps.notes) remarks.push_back({&note, identity(note.location.file)});
      for (LaunchResult& launch : file.result.launches) {
        for (Observation& each : launch.observations)
          remarks.push_back({&each.finding, identity(each.finding.location.file), &launch.prediction});
      }
    }
    return remarks;
  }

  std::vector<const KernelPrediction*> all_kernels() const {
    std::vector<const KernelPrediction*> kernels;
    for (const AnalysedFile& file : files_) {
      for (const LaunchResult& launch : file.result.launches) kernels.push_back(&launch.prediction);
    }
    return kernels;
  }

  std::map<std::string, FileFacts> gather_facts() {
    std::map<std::string, FileFacts> facts;
    for (const Remark& remark : gather_remarks()) {
      facts[remark.file].remarks.push_back(remark);
      if (remark.finding->code == FindingCode::not_analysed) facts[remark.file].is_whole = false;
    }
    for (const AnalysedFile& file : files_) {
      for (const Failure& error : file.result.gaps.errors) facts[identity(error.location.file)].is_whole = false;
      for (const SkippedKernel& kernel : file.result.gaps.skipped)
        facts[identity(kernel.location.file)].is_whole = false;
      for (const LaunchResult& launch : file.result.launches) {
        for (const SharedAccess& access : launch.prediction.accesses)
          facts[identity(access.location.file)].accesses.push_back({&access, &launch.prediction});
      }
    }
    return facts;
  }

  /// As the other findings in it spell it.
  std::string spelling_of(const std::string& file) const {
    const auto used = llvm::find_if(identities_, [&](const auto& entry) { return entry.second == file; });
    return used != identities_.end() ? used->first : shortest_path(file);
  }

  void apply_comments() {
    std::map<std::string, FileFacts> facts = gather_facts();
    FileGaps added;
    for (const std::string& file : files_seen(files_)) {
      const Directives directives = read_directives({spelling_of(file), texts_.of(file)});
      if (is_excluded(file)) continue;
      FileFacts& own = facts[file];
      // A header's other users may have other instances.
      own.is_whole &= !options_.kernel && (!is_header(file) || (texts_.is_given(file) && !own.accesses.empty()));
      llvm::append_range(added.errors, directives.faults);
      llvm::append_range(added.notes, apply_directives(directives, own));
    }
    llvm::append_range(files_.back().result.gaps.errors, added.errors);
    llvm::append_range(files_.back().result.gaps.notes, added.notes);
  }

  std::vector<AnalysedFile>& files_;
  SourceTexts& texts_;
  const LintOptions& options_;
  Configs configs_;
  std::map<std::string, std::string> identities_;
};

}  // namespace

std::set<std::string> files_seen(const std::vector<AnalysedFile>& files) {
  std::set<std::string> seen;
  for (const AnalysedFile& file : files) {
    seen.insert(identity_of(file.task.input->file.path));
    seen.insert(file.result.links.headers.begin(), file.result.links.headers.end());
  }
  return seen;
}

void sift_findings(std::vector<AnalysedFile>& files, SourceTexts& texts, const LintOptions& options) {
  if (!files.empty()) Sifter(files, texts, options).sift();
}

}  // namespace lds
