#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analyzer/project/config.h"
#include "analyzer/project/project.h"

namespace lds {

/// A file, with what its surroundings say of it.
struct Input {
  SourceFile file;
  bool is_named = true;  ///< On the command line, and not found in a folder or a build's commands.
  CompileFlags flags;    ///< The build's, and then the config's.
  std::shared_ptr<const Project> project;
  std::shared_ptr<const Config> config = std::make_shared<Config>();
};

/// What the command line chooses.
struct Selection {
  std::vector<std::string> paths;  ///< Files and folders. With none, all that the build compiles.
  std::string build;               ///< The folder of compile_commands.json.
  std::string target;              ///< If not empty, only the commands of this CMake target count.
  /// The paths are a commit's: those with no GPU code are passed over, and the sources that they bear on are added.
  bool are_changed = false;
  std::optional<SourceFile> piped;  ///< In place of the file at its path.
};

struct Inputs {
  std::vector<Input> inputs;
  std::vector<Failure> unread;
  std::vector<std::string> excluded;  ///< Of those that were named.
};

/// Throws InputError for the build's commands or a config.
Inputs gather_inputs(const Selection& selection);

/// The files' texts as a run sees them: as edited, as they were read, or else from the disk.
class SourceTexts {
 public:
  SourceTexts(std::span<const Input> inputs, EditedTexts edited);

  /// Empty if it cannot be read.
  const std::string& of(const std::string& path);

  /// Whether it is one of the inputs. By real_path.
  bool is_given(const std::string& file) const { return given_.contains(file); }

 private:
  std::map<std::string, const std::string*> given_;
  EditedTexts texts_;
};

}  // namespace lds
