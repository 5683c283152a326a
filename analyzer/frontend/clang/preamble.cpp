#include "analyzer/frontend/clang/preamble.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/cache/serialise.h"
#include "analyzer/frontend/clang/clang_command.h"
#include "analyzer/frontend/clang/preamble_writer.h"
#include "analyzer/frontend/clang/precompiled_header.h"
#include "analyzer/project/source_file.h"

namespace lds {

LDS_FIELDS(PreambleTrailer, headers_sought, users_files, notes)

namespace {

/// With fewer than this, most of them are in the C++ library, whose headers come with the prelude.
constexpr std::ptrdiff_t kFewestIdentifiers = 100'000;

std::string digest_of(std::string_view text) { return to_bytes(llvm::xxh3_64bits(text)); }

std::string key_of_offer(const std::string& key) { return "offer of a preamble " + key; }

}  // namespace

Preamble::Preamble(const ParserInput& input, const Cache& cache)
    : input_(input), cache_(cache), opening_(input.texts.at(input.command.back())) {
  if (opening_.text().empty()) return;
  std::vector<std::string> command = input.command;
  command.back() = path_of_opening(command.back());
  std::map<std::string, std::string> others = input.texts;
  others.erase(input.command.back());
  key_ = to_bytes(command, real_path("."), clang_environment(), input.macros, opening_.text(), others);
  if (const std::optional<Cache::Entry> offer = cache.find(key_of_offer(key_))) offered_by_ = offer->value;
}

bool Preamble::load(clang::CompilerInvocation& invocation, llvm::vfs::OverlayFileSystem& files, bool may_make,
                    FileDependencies& dependencies) {
  std::vector<std::string> folders;  // The driver has found the system's headers by now.
  for (const auto& entry : invocation.getHeaderSearchOpts().UserEntries) folders.push_back(entry.Path);
  const std::string& prelude_path = invocation.getPreprocessorOpts().ImplicitPCHInclude;
  const llvm::StringRef prelude = prelude_path.empty() ? "" : files.getBufferForFile(prelude_path).get()->getBuffer();
  const std::string key = "preamble " + key_ + to_bytes(folders, digest_of(prelude));

  std::optional<Cache::Entry> entry = cache_.find(key);
  if (!entry) {
    if (!may_make || offered_by_ == digest_of(input_.written_text)) return false;
    entry.emplace();
    const auto written = write_preamble(input_, opening_, invocation, prelude, entry->dependencies);
    entry->file = llvm::MemoryBuffer::getMemBufferCopy(written ? to_bytes(written->header, written->trailer) : "");
    entry->value = entry->file->getBuffer();
    cache_.keep(key, entry->value, entry->dependencies);
  }
  if (entry->value.empty()) return false;
  // The header is large, so it is used where it lies.
  const auto size = from_bytes<std::size_t>(entry->value);
  const std::string_view header = entry->value.substr(sizeof size, size);
  auto trailer = from_bytes<PreambleTrailer>(entry->value.substr(sizeof size + size));
  // A header that includes the file itself must get the text that is being linted.
  if (trailer.users_files.contains(real_path(input_.command.back()))) return false;
  for (const auto& [name, path] : trailer.headers_sought) {
    if (input_.find_header(name) != path) return false;
    // Opening it brings the forwarding header into being, which the preamble refers to.
    std::ignore = files.openFileForRead(fmt::format("{}/{}", kProjectFolder, name));
  }

  dependencies.add(entry->dependencies);
  notes_ = std::move(trailer.notes);
  load_precompiled_header(preamble_path(), header, std::move(entry->file), invocation, files);
  invocation.getPreprocessorOpts().Includes.clear();
  return true;
}

RestoredPreamble Preamble::restore(clang::CompilerInstance& compiler) const {
  compiler.getPreprocessor().setSkipMainFilePreamble(opening_.end(), /*StartOfLine=*/true);
  if (!compiler.hasSema()) compiler.createSema(clang::TU_Complete, nullptr);
  return restore_preamble_notes(notes_, compiler, opening_);
}

void Preamble::offer(const clang::SourceManager& sources, const PreprocessorRecord& record) const {
  if (key_.empty() || is_offered()) return;
  const clang::SourceLocation end = sources.getComposedLoc(sources.getMainFileID(), opening_.end());
  const auto rest = llvm::partition_point(record.identifiers, [&](const PreprocessorRecord::Identifier& use) {
    return sources.isBeforeInTranslationUnit(sources.getExpansionLoc(use.location), end);
  });
  if (rest - record.identifiers.begin() < kFewestIdentifiers) return;
  FileDependencies headers;
  for (const std::string& path : record.files) headers.add_file(path);
  cache_.keep(key_of_offer(key_), digest_of(input_.written_text), headers);
}

}  // namespace lds
