#pragma once

// A job is one piece of work on one file. It runs in a process of its own, and its result may come from the cache.

#include <functional>
#include <map>
#include <set>
#include <variant>
#include <vector>

#include "analyzer/core/file_diagnostics.h"
#include "analyzer/core/file_links.h"
#include "analyzer/core/launch_result.h"
#include "analyzer/core/sweep.h"
#include "analyzer/driver/inputs.h"
#include "analyzer/frontend/parse/parse_record.h"

namespace lds {

/// Predict and check every launch of the file.
struct Analyse {
  /// The arrays that have a warning are profiled at once, which spares the search for fixes a parse.
  bool profiles_arrays = false;
};

/// Only find the file's calls of some functions that other files define.
struct FindCalls {
  std::set<std::string> callees;
};

/// Where a launch is after an edit that may have changed its arguments or its kernel's template arguments.
struct MovedLaunch {
  std::string kernel;      ///< Its name before the edit.
  Location location;       ///< The column does not count.
  std::size_t number = 0;  ///< Among those of the kernel on that line.
};

/// A launch that an earlier job has analysed, with those of its arrays that are of interest now.
struct ChosenLaunch {
  Dim3 block = {1, 1, 1};  ///< If it was assumed, an edit must not change the assumption.
  std::set<ArrayId> arrays;
  std::vector<AccessOrder::Scope> orders;  ///< Those to record.
  std::optional<MovedLaunch> moved;
};
using ChosenLaunches = std::map<LaunchKey, ChosenLaunch>;

/// Only profile some arrays, which have a warning in another file.
struct ProfileArrays {
  ChosenLaunches launches;
};

/// Analyse some launches again, with edited texts in place of some files.
struct TryEdit {
  ChosenLaunches launches;
  EditedTexts texts;  ///< They win over those of the options.
};

/// Only find where some names get their values, for --sweep.
struct FindDefinitions {
  std::set<std::string> names;
};

using Job = std::variant<Analyse, FindCalls, ProfileArrays, TryEdit, FindDefinitions>;

/// By the name of the architecture.
using Recipes = std::map<std::string, ParseRecipe>;

struct FileJob {
  const Input* input = nullptr;
  Job job;
  std::vector<ExternalCall> incoming;  ///< The calls that other files make into this one.
  Recipes recipes;                     ///< What an earlier job on the file has settled on, if there was one.

  bool is_for_fixes() const {
    return std::holds_alternative<ProfileArrays>(job) || std::holds_alternative<TryEdit>(job);
  }
};

struct FileResult {
  std::vector<LaunchResult> launches;
  FileDiagnostics diagnostics;
  FileLinks links;
  std::set<std::string> parameter_names;
  std::vector<Architecture> targets;
  Recipes recipes;
  std::vector<ParseRecord> parses;
  std::string dump;
  bool ran_out_of_time = false;
  OtherTargets other_targets;
  std::map<std::string, NameDefinitions> definitions;

  /// Null if it has no such launch.
  const LaunchResult* find_launch(const LaunchKey& key) const {
    const auto found = std::ranges::find(launches, key, &LaunchResult::key);
    return found != launches.end() ? &*found : nullptr;
  }
};

/// A file after its analysis, with what a later job on it needs.
struct AnalysedFile {
  const Input* input = nullptr;
  std::vector<ExternalCall> incoming;
  FileResult result;
  std::vector<LaunchResult>
      repeats;  ///< The launches that were taken out of the result, as another file has their like.
};

/// The same recipes after some edits. One that cannot follow them is dropped, and is then searched for anew.
Recipes after_edits(Recipes recipes, const EditsByFile& edits,
                    const std::function<std::string_view(const std::string&)>& text_before);

/// The launches that only the host side shows are kept with their lines and their values, which an edit may change.
void forget_host_launches(Recipes& recipes);

}  // namespace lds
