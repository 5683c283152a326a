#include "analyzer/cache/eviction.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace lds {
namespace {

namespace fs = llvm::sys::fs;

/// Sizes are counted in these, as a disk does.
constexpr std::uint64_t kBlockBytes = 4096;

/// The folder is listed only when such a part of it has been filled since.
constexpr std::uint64_t kTrimsPerFill = 8;

/// A use is noted no more often, so that a run that finds everything seldom writes.
constexpr std::time_t kSecondsBetweenNotes = 600;

struct Stored {
  llvm::sys::TimePoint<> last_used;
  std::uint64_t blocks = 0;
  std::string path;
};

// llvm::pruneCache would abort if the folder went away, and would remove a linker's entries too.
void trim(const std::string& folder, std::uint64_t most_blocks) {
  std::vector<Stored> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error, /*follow_symlinks=*/false);
       !error && file != fs::directory_iterator(); file.increment(error)) {
    if (!llvm::sys::path::filename(file->path()).starts_with(kEntryPrefix)) continue;
    if (const llvm::ErrorOr<fs::basic_file_status> status = file->status())
      entries.push_back({status->getLastModificationTime(), (status->getSize() / kBlockBytes) + 1, file->path()});
  }
  std::ranges::sort(entries, std::greater(), &Stored::last_used);
  std::uint64_t blocks = 0;
  for (const Stored& entry : entries) {
    blocks += entry.blocks;
    if (blocks > most_blocks) unlink(entry.path.c_str());
  }
}

}  // namespace

void make_room(const std::string& folder, std::uint64_t most_bytes, std::uint64_t bytes) {
  const std::uint64_t room = most_bytes / kBlockBytes;
  const std::uint64_t slack = room / kTrimsPerFill;
  const std::uint64_t blocks = (bytes / kBlockBytes) + 1;
  // It grows by a byte for each block that is kept, so that runs can add to it at once.
  const OwnFile tally(fmt::format("{}/lds-cache-tally-{}", folder, geteuid()), O_WRONLY | O_CREAT | O_APPEND);
  if (tally && tally.size() + blocks < slack && tally.write(std::string(blocks, '.'))) return;
  if (tally) {
    [[maybe_unused]] const std::error_code next_trims_too = fs::resize_file(tally.descriptor(), 0);
  }
  trim(folder, room - std::min(room, slack + blocks));
}

void note_use(const OwnFile& entry) {
  if (entry.last_written() + kSecondsBetweenNotes < std::time(nullptr)) futimens(entry.descriptor(), nullptr);
}

}  // namespace lds
