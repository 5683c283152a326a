#include "analyzer/lsp/document_analysis.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "analyzer/driver/lint.h"
#include "analyzer/policy/baseline.h"
#include "analyzer/project/related_files.h"
#include "support/input_error.h"
#include "support/text.h"

namespace lds {
namespace {

/// The paths that some names would have in each folder above a file, the nearest first.
std::vector<std::string> paths_above(llvm::StringRef file, llvm::ArrayRef<llvm::StringLiteral> names) {
  std::vector<std::string> paths;
  for (llvm::StringRef folder = llvm::sys::path::parent_path(file); !folder.empty();
       folder = llvm::sys::path::parent_path(folder)) {
    for (const llvm::StringRef name : names) paths.push_back((folder.rtrim('/') + "/" + name).str());
  }
  return paths;
}

class DocumentAnalysis {
 public:
  DocumentAnalysis(const DocumentRequest& request, const ServerOptions& options)
      : request_(request), server_(options), options_(options.lint), includer_(request.includer) {}

  DocumentView run(const std::function<void(const DocumentView&)>& show_early) {
    try {
      prepare();
      options_.finds_fixes = false;
      const Report report = is_header(request_.path) ? lint_header() : lint_sources({request_.path});
      DocumentView early = view_from(report);
      if (llvm::all_of(report.kernels, [](const KernelPrediction& kernel) { return kernel.accesses.empty(); }))
        return early;
      show_early(early);
      options_.finds_fixes = server_.lint.finds_fixes;
      options_.evaluation.traces_lanes = true;
      const Report whole = lint(inputs_, options_);
      // The second pass does more, and may pass a limit that the first has kept.
      if (whole.failures.size() <= report.failures.size()) return view_from(whole);
      early.diagnostics.push_back(
          {.severity = llvm::lsp::DiagnosticSeverity::Information,
           .message = printable_line("there are no fixes or drawings: " + whole.failures.back().message)});
      return early;
    } catch (const InputError& error) {
      DocumentView view = view_of_failure(error.what());
      view.inputs = watched_;
      return view;
    }
  }

 private:
  void prepare() {
    watched_.insert(request_.path);
    watch_configs_of(request_.path);
    if (!server_.baseline.empty()) {
      watched_.insert(real_path(server_.baseline));
      options_.baseline = std::make_shared<Baseline>(Baseline::read(server_.baseline));
    }
    // A text that is as it is stored is left out, so that the cache has the same keys as for the command.
    for (const auto& [path, text] : request_.texts) {
      if (path == request_.path || text != text_or_nothing(path)) options_.edited_texts[path] = source_text_of(text);
    }
  }

  void watch_configs_of(const std::string& file) {
    for (const std::string& config : paths_above(file, {".lds-lint.yaml", ".lds-lint.yml"})) watched_.insert(config);
  }

  /// It goes through the open sources that include the header, or else through the nearest stored one. If the build of
  /// those leaves the header out, it is linted by itself.
  Report lint_header() {
    std::vector<std::string> sources;
    for (const auto& [path, text] : request_.texts) {
      if (!is_header(path) && includes_document({path, text})) sources.push_back(path);
    }
    if (sources.empty() && (includer_.empty() || !includes_document({includer_, text_or_nothing(includer_)})))
      includer_ = find_nearest_includer();
    if (sources.empty() && !includer_.empty()) sources.push_back(includer_);
    Report report = lint_sources(sources);
    return report.files.contains(request_.path) ? report : lint_sources({request_.path});
  }

  bool includes_document(const SourceFile& source) const {
    const Project project(Project::repository_of(source.path).value_or(folder_of(source.path)));
    return llvm::any_of(included_files(source, &project, include_folders(options_.flags)),
                        [&](const SourceFile& header) { return real_path(header.path) == request_.path; });
  }

  /// Empty if nothing includes the header.
  std::string find_nearest_includer() const {
    const std::vector<std::string> sources = sources_including(request_.path);
    const auto rank_of = [&](const std::string& source) {
      return std::pair(source.ends_with(".cu") || source.ends_with(".hip"), nearness(source, request_.path));
    };
    return sources.empty() ? "" : std::ranges::max(sources, {}, rank_of);
  }

  /// Without -p, the build's commands are looked for where clangd looks for them.
  std::string find_build() {
    const std::string& given = server_.selection.build;
    if (!given.empty()) {
      watched_.insert(real_path(llvm::sys::fs::is_directory(given) ? given + "/compile_commands.json" : given));
      return given;
    }
    for (const std::string& path :
         paths_above(request_.path, {"compile_commands.json", "build/compile_commands.json"})) {
      watched_.insert(path);
      if (llvm::sys::fs::is_regular_file(path)) return path;
    }
    return "";
  }

  Report lint_sources(const std::vector<std::string>& paths) {
    inputs_.clear();
    for (const std::string& path : paths) {
      watched_.insert(path);
      watch_configs_of(path);
      const auto edited = options_.edited_texts.find(path);
      // A file that is not stored yet has no real_path but the one that it is given by.
      const SourceFile file{llvm::sys::fs::exists(path) ? shortest_path(path) : path,
                            edited != options_.edited_texts.end() ? edited->second : text_or_nothing(path)};
      llvm::append_range(
          inputs_, gather_inputs({.build = find_build(), .target = server_.selection.target, .piped = file}).inputs);
    }
    // The editor sends host code too, which is passed over as it is in a folder.
    for (Input& input : inputs_) input.is_named = false;
    Report report = lint(inputs_, options_);
    watched_.insert(report.files.begin(), report.files.end());
    for (const Failure& failure : report.failures) {
      if (!failure.location.file.empty()) watched_.insert(real_path(failure.location.file));
    }
    return report;
  }

  DocumentView view_from(const Report& report) const {
    SourceTexts texts(inputs_, options_.edited_texts);
    DocumentView view = view_of(report, request_.path, texts);
    view.inputs = watched_;
    view.includer = includer_;
    return view;
  }

  const DocumentRequest& request_;
  const ServerOptions& server_;
  LintOptions options_;
  std::string includer_;
  std::vector<Input> inputs_;
  std::set<std::string> watched_;
};

}  // namespace

DocumentView analyse_document(const DocumentRequest& request, const ServerOptions& options,
                              const std::function<void(const DocumentView&)>& show_early) {
  return DocumentAnalysis(request, options).run(show_early);
}

}  // namespace lds
