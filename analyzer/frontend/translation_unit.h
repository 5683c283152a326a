#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <functional>
#include "analyzer/core/file_diagnostics.h"
#include "analyzer/core/file_links.h"
#include "analyzer/core/kernel.h"
#include "analyzer/core/report.h"
#include "analyzer/core/source_map.h"
#include "analyzer/core/sweep.h"
#include "analyzer/frontend/arrays/array_uses.h"
#include "analyzer/frontend/host_side.h"
#include "analyzer/frontend/parse/parse_input.h"
#include "analyzer/frontend/tiles/tile_survey.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace lds {

class ParsedFile;
class SiteFinder;

/// A parsed file: its kernels, their IR, and the way back from the IR to the source.
class TranslationUnit : public SourceMap {
 public:
  /// Gives the host side for a recipe, if someone has read it meanwhile.
  using HostSideSource = std::function<std::optional<HostSide>(const ParseRecipe&)>;

  /// `recipe` is that of an earlier pass over the file, if there was one. `incoming` are the calls from other files.
  TranslationUnit(ParseInput input, const std::optional<ParseRecipe>& recipe, std::span<const ExternalCall> incoming,
                  const ParseEnvironment& environment, const HostSideSource& read_ahead = {});
  TranslationUnit(const TranslationUnit&) = delete;
  TranslationUnit& operator=(const TranslationUnit&) = delete;
  ~TranslationUnit() override;

  const std::vector<Kernel>& kernels() const { return kernels_; }
  const FileDiagnostics& diagnostics() const { return diagnostics_; }
  const FileLinks& links() const { return links_; }

  /// With this, a later pass over the file takes one parse.
  const ParseRecipe& recipe() const { return recipe_; }

  /// What another compiler needs to make the same kernels of the file: the flags, with the folders and the build file
  /// that were found for it, the instances that were asked for, and the kernels that stand for device functions.
  CompileFlags flags_needed() const;
  std::set<std::string> instances() const;
  std::string wrapper_text() const;

  /// Whether the error is in a comment that gives a launch, and not in the code.
  bool is_in_comment(const Failure& error) const;

  /// The device code, not yet optimised. It is there if there are kernels.
  llvm::Module& module() const;

  SourceAccess access_at(const Kernel& kernel, const AccessSite& site) const override;

  /// The shared arrays of the kernels. They are looked for when this is first called.
  const ArrayUses& arrays() const;
  TileSurvey& tiles() const;

  NameDefinitions definitions_of(const std::string& name) const;

 private:
  void report_fatal(Failure error);
  void list_kernels(std::span<const ExternalCall> incoming);
  HostLaunches launches_on_host(std::span<const ExternalCall> incoming, const HostSideSource& read_ahead) const;
  std::vector<Assumption> assumptions() const;

  ParseInput input_;
  ParseEnvironment environment_;
  std::unique_ptr<ParsedFile> parsed_;
  ParseRecipe recipe_;
  std::vector<Kernel> kernels_;
  FileDiagnostics diagnostics_;
  std::set<Location> faulty_comments_;
  FileLinks links_;
  mutable std::optional<ArrayUses> arrays_;
  mutable std::optional<TileSurvey> tiles_;
  mutable std::unique_ptr<SiteFinder> sites_;
};

/// The calls that a file makes of the functions in ParseInput::wanted_externals. No code is generated for this.
FileLinks find_external_calls(ParseInput input, const std::optional<ParseRecipe>& recipe,
                              const ParseEnvironment& environment);

}  // namespace lds
