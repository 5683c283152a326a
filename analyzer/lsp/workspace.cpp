#include "analyzer/lsp/workspace.h"

#include <llvm/ADT/STLExtras.h>
#include <poll.h>

#include <llvm/Support/Path.h>
#include "support/input_error.h"
#include "support/text.h"

namespace lds {
namespace {

/// An editor waits for all its servers, so a slow analysis must not hold up clangd's answers for long.
constexpr double kLongestWaitSeconds = 3;

constexpr double kSecondsBetweenLooksAtFiles = 1;
constexpr int kPollMilliseconds = 250;

bool is_readable(int input) {
  pollfd wanted{.fd = input, .events = POLLIN};
  return poll(&wanted, 1, 0) > 0;
}

}  // namespace

void Workspace::update(const llvm::lsp::URIForFile& uri, std::string text, std::int64_t version) {
  const std::string path = real_path(uri.file().str());
  const bool is_new = !entries_.contains(path);
  const bool is_as_stored = is_new && text == text_or_nothing(path);
  Entry& entry = entries_[path];
  entry.document.uri = uri;
  entry.document.text = std::move(text);
  entry.document.version = version;
  entry.edited_at = ++edits_;
  // A position in an earlier question no longer means what it did.
  for (Waiting& waiting : std::exchange(entry.waiting, {})) waiting.question(nullptr);
  invalidate(entry);
  if (!is_as_stored) invalidate_users_of(path);
  // The source may have come to include an open header.
  for (auto& [other_path, other] : entries_) {
    if (is_header(other_path) && !is_header(path) && !other.files.watches(path) &&
        (is_new || contains(entry.document.text, llvm::sys::path::filename(other_path))))
      invalidate(other);
  }
}

void Workspace::close(const llvm::lsp::URIForFile& uri) {
  auto closed = entries_.extract(real_path(uri.file().str()));
  if (!closed) return;
  for (Waiting& waiting : closed.mapped().waiting) waiting.question(nullptr);
  if (closed.mapped().document.text != text_or_nothing(closed.key())) invalidate_users_of(closed.key());
}

void Workspace::refresh() {
  for (Entry& entry : llvm::make_second_range(entries_)) entry.is_stale = true;
}

const Workspace::Document* Workspace::find(const std::string& path) const {
  const auto found = entries_.find(real_path(path));
  return found != entries_.end() ? &found->second.document : nullptr;
}

void Workspace::ask(const llvm::lsp::URIForFile& uri, Stage needed, Question question) {
  const auto found = entries_.find(real_path(uri.file().str()));
  if (found == entries_.end()) {
    question(nullptr);
    return;
  }
  // An edit must fit the text that its file has now.
  if (needed == Stage::everything && found->second.files.has_changed()) invalidate(found->second);
  found->second.waiting.push_back({needed, std::move(question), Deadline(kLongestWaitSeconds)});
  answer(found->second);
}

void Workspace::invalidate(Entry& entry) {
  entry.worker.reset();
  entry.is_stale = true;
  entry.document.stage = Stage::nothing;
}

/// A document whose first analysis is still running may turn out to use any file.
void Workspace::invalidate_users_of(const std::string& path) {
  for (Entry& entry : llvm::make_second_range(entries_)) {
    if (entry.files.watches(path) || (entry.document.stage == Stage::nothing && is_header(path))) invalidate(entry);
  }
}

void Workspace::answer(Entry& entry) {
  const Document& document = entry.document;
  entry.waiting.remove_if([&](Waiting& waiting) {
    if (document.stage < waiting.needed && !waiting.deadline.has_passed()) return false;
    waiting.question(document.stage != Stage::nothing ? &document.view : nullptr);
    return true;
  });
}

/// The document that was edited last never waits for a core.
void Workspace::start_workers() {
  std::map<std::uint64_t, std::pair<const std::string, Entry>*, std::greater<>> stale;
  unsigned running = 0;
  for (auto& each : entries_) {
    if (each.second.is_stale && !each.second.worker) stale[each.second.edited_at] = &each;
    if (each.second.worker) ++running;
  }
  for (const auto& [edited_at, each] : stale) {
    if (running++ >= options_.lint.workers.limits.job_count() && edited_at != edits_) return;
    auto& [path, entry] = *each;
    const auto work = [&](const SaveProgress& save) {
      DocumentRequest request{.path = path, .includer = entry.document.view.includer};
      for (const auto& [other_path, other] : entries_) request.texts[other_path] = other.document.text;
      return to_bytes(analyse_document(request, options_, [&](const DocumentView& view) { save(to_bytes(view)); }));
    };
    entry.is_stale = false;
    entry.files.restart();
    try {
      // Its jobs have their own limits on time.
      entry.worker = std::make_unique<ChildProcess>(Task{.run = work}, options_.lint.workers.limits.mebibytes);
    } catch (const InputError& error) {
      show(entry, view_of_failure(error.what()), Stage::everything);
    }
  }
}

void Workspace::receive(Entry& entry) {
  const std::optional<TaskOutcome> outcome = entry.worker->receive();
  if (!outcome) {
    if (const std::string early = entry.worker->take_progress(); !early.empty())
      show(entry, from_bytes<DocumentView>(early), Stage::findings);
    return;
  }
  entry.worker.reset();
  if (outcome->ending == TaskOutcome::Ending::finished) {
    show(entry, from_bytes<DocumentView>(outcome->output), Stage::everything);
    return;
  }
  DocumentView view = entry.document.stage == Stage::findings ? entry.document.view
                                                              : DocumentView{.inputs = entry.document.view.inputs};
  const bool lacks_memory = outcome->ending == TaskOutcome::Ending::out_of_memory;
  llvm::append_range(view.diagnostics,
                     view_of_failure(lacks_memory ? "the analysis has run out of memory; see --max-memory"
                                                  : "internal failure: " + outcome->output)
                         .diagnostics);
  show(entry, std::move(view), Stage::everything);
}

void Workspace::show(Entry& entry, DocumentView view, Stage stage) {
  entry.files.watch(view.inputs);
  entry.document.view = std::move(view);
  entry.document.stage = stage;
  publish_(entry.document);
  answer(entry);
}

void Workspace::work_until_readable(int input) {
  // Of several edits that are already waiting, only the last is analysed.
  while (!is_readable(input)) {
    if (next_look_at_files_.has_passed()) {
      for (Entry& entry : llvm::make_second_range(entries_)) {
        if (!entry.is_stale && entry.files.has_changed()) invalidate(entry);
      }
      next_look_at_files_ = Deadline(kSecondsBetweenLooksAtFiles);
    }
    start_workers();
    std::vector<pollfd> pipes = {{.fd = input, .events = POLLIN}};
    for (const Entry& entry : llvm::make_second_range(entries_))
      pipes.push_back({.fd = entry.worker ? entry.worker->pipe() : -1, .events = POLLIN});
    poll(pipes.data(), pipes.size(), kPollMilliseconds);
    for (auto&& [entry, pipe] : llvm::zip_equal(llvm::make_second_range(entries_), llvm::drop_begin(pipes))) {
      if (pipe.revents != 0) receive(entry);
      answer(entry);
    }
  }
}

}  // namespace lds
