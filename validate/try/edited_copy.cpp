#include "validate/try/edited_copy.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/prediction/prediction_json.h"
#include "support/input_error.h"
#include "support/text.h"
#include "validate/drive/toolchain.h"

namespace lds::validate {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;
constexpr std::uintmax_t kMostMebibytes = 2048;

/// An edit may leave some conflicts, or hold another edit back, and the next round sees to those.
constexpr int kMostRounds = 4;

bool is_within(const Path& path, const Path& folder) {
  const Path relative = fs::weakly_canonical(path).lexically_relative(fs::weakly_canonical(folder));
  return !relative.empty() && *relative.begin() != "..";
}

/// A build folder of CMake has the original's paths in it, so a copy of it would build the original.
bool is_left_out(const Path& folder, const Path& destination) {
  return folder.filename() == ".git" || fs::equivalent(folder, destination) ||
         std::ranges::any_of(std::array{"CMakeCache.txt", "try.json", "run.json"},
                             [&](const char* name) { return fs::exists(folder / name); });
}

/// Relative to the project, each folder before what is in it.
std::vector<Path> list_project(const Path& project, const Path& destination) {
  std::vector<Path> entries;
  std::uintmax_t bytes = 0;
  for (fs::recursive_directory_iterator entry(project); entry != fs::recursive_directory_iterator(); ++entry) {
    if (entry->is_directory() && is_left_out(entry->path(), destination)) {
      entry.disable_recursion_pending();
    } else if (entry->is_directory() || entry->is_regular_file()) {
      entries.push_back(entry->path().lexically_relative(project));
      bytes += entry->is_directory() ? 0 : entry->file_size();
    }
    if (bytes >> 20 > kMostMebibytes)
      throw InputError("'{}' has more than the limit of {} MiB to copy; run `try` in a smaller folder",
                       project.string(), kMostMebibytes);
  }
  return entries;
}

/// A link to a file becomes a file, so that nothing writes through it. A link to a folder leads to the copy of that, if
/// there is one.
void copy_project(const Path& project, const std::vector<Path>& entries, const Path& copy) {
  fs::create_directories(copy);
  for (const Path& entry : entries) {
    const Path from = project / entry;
    if (!fs::is_directory(from)) {
      fs::copy_file(from, copy / entry);
      fs::permissions(copy / entry, fs::perms::owner_write, fs::perm_options::add);
    } else if (fs::is_symlink(from)) {
      fs::create_directory_symlink(
          is_within(from, project) ? fs::relative(from, from.parent_path()) : fs::canonical(from), copy / entry);
    } else {
      fs::create_directory(copy / entry);
    }
  }
}

struct Replacement {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string text;

  auto operator<=>(const Replacement&) const = default;
};

void replace_in(const Path& file, std::vector<Replacement> replacements) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string bytes = read_bytes(file);
  const std::size_t start = bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  std::ranges::sort(replacements, std::greater());
  for (const auto& [offset, length, text] : replacements) bytes.replace(start + offset, length, text);
  write_bytes(file, bytes);
}

/// Makes the edits of one report. Returns whether there were any.
bool make_edits(const Json& report, const Path& copy, EditPlan& plan) {
  std::map<Path, std::vector<Replacement>> by_file;
  std::map<std::string, std::string> new_names = plan.new_names;
  const auto original_of = [&](const std::string& name) {
    const auto renamed = std::ranges::find_if(plan.new_names, [&](const auto& entry) { return entry.second == name; });
    return renamed != plan.new_names.end() ? renamed->first : name;
  };
  for (const Json& fix : report.at("fixes")) {
    if (!fix.value("allowed", false)) continue;
    const std::string name = fix.at("edited_file");
    if (!is_within(copy / name, copy))
      throw InputError(
          "an edit is for '{}', which lies outside the copy; run `try` in a folder that has that file, and give "
          "relative paths",
          name);
    for (const Json& edit : fix.at("edits"))
      by_file[fs::weakly_canonical(copy / name)].push_back(
          {edit.at("offset"), edit.at("length"), edit.at("replacement")});
    PlannedEdit& edit = plan.edits.emplace_back(
        PlannedEdit{fmt::format("{}:{}", fix.at("file").get<std::string>(), fix.at("line").get<unsigned>()),
                    fix.at("message"), fix.at("safety") == "safe", fix.at("patch")});
    for (const Json& effect : fix.at("effects")) edit.kernels.push_back(original_of(effect.at("kernel")));
    for (const auto& [before, after] : fix.at("renamed_kernels").items()) new_names[original_of(before)] = after;
  }
  plan.new_names = std::move(new_names);
  for (auto& [file, replacements] : by_file) replace_in(file, std::move(replacements));
  return !by_file.empty();
}

void save_plan(const EditPlan& plan, const Path& folder) {
  Json edits = Json::array();
  for (const PlannedEdit& edit : plan.edits) {
    edits.push_back({{"place", edit.place},
                     {"message", edit.message},
                     {"is_safe", edit.is_safe},
                     {"patch", edit.patch},
                     {"kernels", edit.kernels}});
    write_bytes(folder / fmt::format("edit-{}.patch", edits.size()), edit.patch);
  }
  write_bytes(folder / "try.json",
              Json{{"format", kFormat}, {"edits", edits}, {"new_names", plan.new_names}}.dump(2) + "\n");
}

/// An instance that --kernel names goes by another name once its template arguments are edited.
Words with_new_names(Words arguments, const EditPlan& plan) {
  for (std::string& word : arguments) {
    for (const auto& [before, after] : plan.new_names) {
      if (word.ends_with('>') && without_blanks(before).ends_with(without_blanks(word))) word = after;
    }
  }
  return arguments;
}

}  // namespace

EditPlan make_plan(const PlanRequest& request, const Path& folder) {
  fs::create_directories(folder);
  const std::vector<Path> entries = list_project(request.project, folder);
  for (const char* copy : {"original", "edited"}) copy_project(request.project, entries, folder / copy);

  EditPlan plan;
  std::string report = predict(request.lint_arguments, folder / "edited");
  write_bytes(folder / "before.json", report);
  for (int round = 0; round < kMostRounds && make_edits(Json::parse(report), folder / "edited", plan); ++round)
    report = predict(with_new_names(request.lint_arguments, plan), folder / "edited");
  write_bytes(folder / "after.json", report);
  save_plan(plan, folder);
  return read_plan(folder);
}

EditPlan read_plan(const Path& folder) {
  const Path file = folder / "try.json";
  if (!fs::exists(file)) throw InputError("'{}' is not a folder that `try --predict-only` has made", folder.string());
  EditPlan plan;
  try {
    const Json json = Json::parse(decode_text(read_bytes(file)));
    if (json.at("format") != kFormat)
      throw InputError("it has format {}, and this version reads {}", json.at("format").dump(), kFormat);
    for (const Json& edit : json.at("edits"))
      plan.edits.push_back(
          {edit.at("place"), edit.at("message"), edit.at("is_safe"), edit.at("patch"), edit.at("kernels")});
    plan.new_names = json.at("new_names");
  } catch (const std::exception& error) {
    throw InputError("cannot read '{}': {}", file.string(), error.what());
  }
  for (const auto& [name, kernels] : {std::pair("before.json", &plan.before), std::pair("after.json", &plan.after)})
    *kernels = parse_predictions(decode_text(read_bytes(folder / name)), (folder / name).string());
  return plan;
}

}  // namespace lds::validate
