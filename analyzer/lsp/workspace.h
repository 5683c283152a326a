#pragma once

#include <llvm/ADT/FunctionExtras.h>

#include <list>
#include <map>
#include <memory>

#include "analyzer/lsp/document_analysis.h"
#include "analyzer/lsp/file_watch.h"
#include "analyzer/worker/child_process.h"

namespace lds {

/// The open documents, and the workers that analyse them. Each analysis is a process of its own, so a newer edit
/// cancels it by ending it, and neither its crash nor its memory stays with the server. There are no threads, since a
/// process with threads cannot safely fork.
class Workspace {
 public:
  /// How far the analysis of a document's present text has come.
  enum class Stage : std::uint8_t { nothing, findings, everything };

  /// It is given a view of the present text, or null if there is none yet or the text has changed meanwhile.
  using Question = llvm::unique_function<void(const DocumentView*)>;

  struct Document {
    llvm::lsp::URIForFile uri;
    std::string text;
    std::int64_t version = 0;
    DocumentView view;
    Stage stage = Stage::nothing;
  };

  /// `publish` is called whenever a document has a new view.
  Workspace(const ServerOptions& options, std::function<void(const Document&)> publish)
      : options_(options), publish_(std::move(publish)) {}

  /// Opens a document, or gives it a new text.
  void update(const llvm::lsp::URIForFile& uri, std::string text, std::int64_t version);
  void close(const llvm::lsp::URIForFile& uri);

  /// Analyses all documents again. A file that they lacked may have come.
  void refresh();

  /// By any spelling of its path. Null if it is not open.
  const Document* find(const std::string& path) const;

  /// Answers once the analysis has come so far, or after a few seconds with what there is.
  void ask(const llvm::lsp::URIForFile& uri, Stage needed, Question question);

  /// Runs the workers until there is something to read from `input`.
  void work_until_readable(int input);

 private:
  struct Waiting {
    Stage needed = Stage::nothing;
    Question question;
    Deadline deadline;
  };

  struct Entry {
    Document document;
    bool is_stale = true;         ///< It needs an analysis, once the one that may be running has ended.
    std::uint64_t edited_at = 0;  ///< By `edits_`.
    std::unique_ptr<ChildProcess> worker;
    FileWatch files;
    std::list<Waiting> waiting;
  };

  static void invalidate(Entry& entry);
  static void answer(Entry& entry);
  void invalidate_users_of(const std::string& path);
  void start_workers();
  void receive(Entry& entry);
  void show(Entry& entry, DocumentView view, Stage stage);

  const ServerOptions& options_;
  std::function<void(const Document&)> publish_;
  std::map<std::string, Entry> entries_;  ///< By real_path.
  std::uint64_t edits_ = 0;
  Deadline next_look_at_files_{0};
};

}  // namespace lds
