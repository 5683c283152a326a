#include "analyzer/driver/edit_batch.h"

#include <llvm/ADT/STLExtras.h>

namespace lds {
namespace {

auto launches_of(const AnalysedFile& file) {
  return llvm::concat<const LaunchResult>(file.result.launches, file.repeats);
}

}  // namespace

BatchRunner::BatchRunner(std::span<const AnalysedFile> files, SourceTexts& texts, const LintOptions& options,
                         JobRunner& runner)
    : files_(files), texts_(texts), options_(options), runner_(runner) {
  for (const AnalysedFile& file : files) {
    real_paths_[&file] = real_path(file.input->file.path);
    for (const LaunchResult& launch : launches_of(file)) {
      homes_[&launch] = &file;
      latest_[&launch] = &launch.prediction;
    }
  }
}

bool BatchRunner::reads(const AnalysedFile& file, const std::string& path) const {
  return file.result.links.headers.contains(path) || real_paths_.at(&file) == path;
}

void BatchRunner::plan_trials(const FixTarget& array, TriedEdit& edit) const {
  const auto add = [&](const LaunchResult& launch) {
    const std::vector<Architecture>& targets = homes_.at(&launch)->result.targets;
    edit.trials[&launch] = {&launch, latest_.at(&launch), nullptr,
                            &*std::ranges::find(targets, launch.prediction.architecture, &Architecture::name)};
  };
  edit.trials.clear();
  if (edit.rewrites_subscripts()) {
    for (const FixTarget::Use& use : array.uses()) add(*use.launch);
    return;
  }
  const Reach reach = edit.reach();
  for (const auto& [launch, file] : homes_) {
    if (reach.kernels.contains(launch->prediction.symbol) && !launch->orders.empty() && reads(*file, edit.file()))
      add(*launch);
  }
}

MovedLaunch BatchRunner::moved(const LaunchResult& launch, const EditsByFile& edits) const {
  const KernelPrediction& kernel = launch.prediction;
  MovedLaunch place{kernel.name, kernel.launched_at.value()};
  for (const LaunchResult& other : launches_of(*homes_.at(&launch))) {
    const KernelPrediction& twin = other.prediction;
    if (twin.symbol == kernel.symbol && twin.architecture == kernel.architecture && other.number < launch.number &&
        twin.launched_at && twin.launched_at->line == place.location.line)
      ++place.number;
  }
  const auto own = edits.find(real_path(place.location.file));
  if (own == edits.end()) return place;
  const llvm::StringRef text = texts_.of(own->first);
  const char line_end = text.contains('\n') ? '\n' : '\r';
  for (const auto& [offset, length, replacement] : own->second) {
    const std::size_t line = text.take_front(offset).count(line_end) + 1;
    if (line < kernel.launched_at->line)
      place.location.line += llvm::count(replacement, line_end) - text.substr(offset, length).count(line_end);
  }
  return place;
}

std::map<const AnalysedFile*, TryEdit> BatchRunner::jobs_for(
    std::span<const std::pair<const FixTarget*, TriedEdit*>> batch, const EditsByFile& edits) const {
  std::map<const AnalysedFile*, TryEdit> by_file;
  for (const auto& [array, edit] : batch) {
    for (const LaunchResult* launch : llvm::make_first_range(edit->trials)) {
      ChosenLaunch& chosen = by_file[homes_.at(launch)].launches[launch->key()];
      chosen.block = launch->prediction.block;
      if (edit->rewrites_subscripts() || !chosen.orders.empty()) continue;
      for (const AccessOrder& order : launch->orders) chosen.orders.push_back(order.scope);
      if (launch->prediction.launched_at) chosen.moved = moved(*launch, edits);
    }
    for (const FixTarget::Use& use : array->uses()) {
      if (edit->rewrites_subscripts())
        by_file[homes_.at(use.launch)].launches[use.launch->key()].arrays.insert(use.profile().id);
    }
  }
  return by_file;
}

std::set<const LaunchResult*> BatchRunner::run(std::span<const std::pair<const FixTarget*, TriedEdit*>> batch) {
  EditsByFile edits = accepted_;
  for (const auto& [array, edit] : batch) llvm::append_range(edits[edit->file()], edit->edits());
  std::map<const AnalysedFile*, TryEdit> by_file = jobs_for(batch, edits);
  for (const auto& [path, own] : edits) {
    const std::string text = apply_edits(texts_.of(path), own);
    for (auto& [file, job] : by_file) {
      if (reads(*file, path)) job.texts[path] = text;
    }
  }

  std::vector<FileJob> jobs;
  jobs.reserve(by_file.size());
  const auto text_before = [&](const std::string& path) -> std::string_view { return texts_.of(path); };
  for (auto& [file, job] : by_file) {
    Recipes recipes = after_edits(file->result.recipes, edits, text_before);
    if (llvm::any_of(llvm::make_second_range(job.launches),
                     [](const ChosenLaunch& each) { return !each.orders.empty(); }))
      forget_host_launches(recipes);
    jobs.push_back({file->input, std::move(job), file->incoming, std::move(recipes)});
  }
  std::map<const AnalysedFile*, const FileResult*> results;
  for (auto&& [file, result] : llvm::zip(llvm::make_first_range(by_file), runner_.run(jobs, options_)))
    results[file] = &results_.emplace_back(std::move(result));

  std::set<const LaunchResult*> late;
  for (const auto& [array, edit] : batch) {
    for (auto& [launch, trial] : edit->trials) {
      const FileResult& result = *results.at(homes_.at(launch));
      trial.after = result.find_launch(launch->key());
      if (result.ran_out_of_time) late.insert(launch);
    }
  }
  return late;
}

void BatchRunner::accept(const TriedEdit& edit) { llvm::append_range(accepted_[edit.file()], edit.edits()); }

}  // namespace lds
