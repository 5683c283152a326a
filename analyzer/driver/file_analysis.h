#pragma once

#include <set>
#include <string>
#include <vector>

#include "analyzer/driver/file_setting.h"
#include "analyzer/frontend/translation_unit.h"

namespace lds {

/// By architecture.
using HeadersChosen = std::map<std::string, HeaderSet>;

struct FileResult {
  std::vector<LaunchResult> launches;
  FileDiagnostics diagnostics;
  FileLinks links;
  std::set<std::string> parameter_names;
  std::vector<Architecture> targets;

  HeadersChosen headers;
};

/// What the other files of a run have to say to one.
struct FileTask {
  const Input* input = nullptr;
  std::vector<ExternalCall> incoming;
  std::set<std::string>
      wanted_externals;                ///< If there are any, only their calls are looked for, and nothing is analysed.
  std::map<LaunchKey, Dim3> launches;  ///< If there are any, only these are analysed, and with these blocks.
  std::set<ArrayId> arrays;            ///< To be studied, beside those with a warning.
  EditedTexts edited_texts;            ///< They win over those of the options.
  HeadersChosen headers;               ///< What an earlier look at the file settled on.
};

/// Takes one file through the stages, for each architecture. It is for a process that then ends, and frees nothing.
FileResult analyse_file(const FileTask& task, const FileSetting& setting, const LintOptions& options,
                        FileDependencies& dependencies);

}  // namespace lds
