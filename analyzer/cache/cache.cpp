#include "analyzer/cache/cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/BuildID.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/cache/eviction.h"
#include "analyzer/cache/own_file.h"
#include "analyzer/cache/serialise.h"

namespace lds {
namespace {

namespace fs = llvm::sys::fs;

/// It follows the value and the dependencies, which leaves the value aligned.
struct Trailer {
  std::uint64_t value_bytes = 0;
  std::uint64_t checksum = 0;
};

std::uint64_t checksum_of(std::string_view value, std::string_view dependencies) {
  return llvm::xxh3_64bits(to_bytes(llvm::xxh3_64bits(value), llvm::xxh3_64bits(dependencies)));
}

/// A version number would not tell two builds apart.
std::string identify_program() {
  auto program = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile("/proc/self/exe"));
  return program ? llvm::toHex(llvm::object::getBuildID(program->getBinary())) : "";
}

}  // namespace

std::optional<std::string> Cache::usual_folder() {
  const auto variable = [](const char* name) { return llvm::sys::Process::GetEnv(name).value_or(""); };
  if (std::string own = variable("LDS_CACHE_DIR"); !own.empty()) return own;
  if (const std::string caches = variable("XDG_CACHE_HOME"); caches.starts_with('/')) return caches + "/lds-lint";
  if (const std::string home = variable("HOME"); home.starts_with('/')) return home + "/.cache/lds-lint";
  return std::nullopt;
}

Cache::Cache(std::string folder, std::uint64_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes), program_(identify_program()) {}

std::string Cache::path_of(std::string_view key) const {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(to_bytes(program_, key)));
  return fmt::format("{}/{}{:016x}{:016x}", folder_, kEntryPrefix, hash.high64, hash.low64);
}

std::optional<Cache::Entry> Cache::find(std::string_view key, const Project* project) const {
  const std::string path = path_of(key);
  const OwnFile stored(path, O_RDONLY);
  if (!stored) return std::nullopt;
  // A copy, since a mapped file could change after it is checked.
  auto file = llvm::MemoryBuffer::getOpenFile(stored.descriptor(), path, stored.size(),
                                              /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!file || (*file)->getBufferSize() < sizeof(Trailer)) return std::nullopt;
  const llvm::StringRef body = (*file)->getBuffer().drop_back(sizeof(Trailer));
  const auto trailer = from_bytes<Trailer>({body.end(), sizeof(Trailer)});
  const std::string_view value = body.take_front(trailer.value_bytes);
  const std::string_view dependencies = body.substr(trailer.value_bytes);
  if (trailer.checksum != checksum_of(value, dependencies)) return std::nullopt;
  Entry entry{value, {from_bytes<decltype(FileDependencies::answers)>(dependencies)}, std::move(*file)};
  if (!entry.dependencies.are_up_to_date(project)) return std::nullopt;
  note_use(stored);
  return entry;
}

void Cache::keep(std::string_view key, std::string_view value, const FileDependencies& dependencies) const {
  if (program_.empty() || fs::create_directories(folder_, /*IgnoreExisting=*/true, fs::owner_all)) return;
  const std::string answers = to_bytes(dependencies.answers);
  const std::string rest = answers + to_bytes(Trailer{value.size(), checksum_of(value, answers)});
  make_room(folder_, most_bytes_, value.size() + rest.size());

  // What a killed run leaves is named like an entry, and so is trimmed like one.
  const std::string path = path_of(key);
  const std::string draft = fmt::format("{}-{:08x}", path, llvm::sys::Process::GetRandomNumber());
  const OwnFile file(draft, O_WRONLY | O_CREAT | O_EXCL);
  if (file && (!file.write(value) || !file.write(rest) || fs::rename(draft, path))) {
    [[maybe_unused]] const std::error_code gone_already = fs::remove(draft);
  }
}

}  // namespace lds
