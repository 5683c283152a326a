#include "analyzer/project/stored_file.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include "analyzer/project/source_file.h"
#include "support/input_error.h"

namespace lds {

namespace fs = llvm::sys::fs;

std::string mark_of(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer && (*buffer)->getBuffer().starts_with(kByteOrderMark) ? std::string(kByteOrderMark) : "";
}

void write_atomically(const std::string& path, std::string_view bytes) {
  const std::string real = real_path(path);
  fs::file_status status;
  const bool exists = !fs::status(real, status);
  if (exists && !fs::is_regular_file(status)) throw InputError("cannot write it: it is not a regular file");
  if (exists && ((status.permissions() & fs::all_write) == 0 || !fs::can_write(real)))
    throw InputError("cannot write it: it is read-only");

  // LLVM takes each % in the model for a digit, so the file's own name stays out of it.
  llvm::SmallString<256> model = llvm::sys::path::parent_path(real);
  llvm::sys::path::append(model, ".lds-lint-%%%%%%.tmp");
  llvm::Expected<fs::TempFile> temporary = fs::TempFile::create(model);
  if (!temporary) throw InputError("cannot write it: {}", llvm::toString(temporary.takeError()));
  llvm::raw_fd_ostream stream(temporary->FD, /*shouldClose=*/false);
  stream << bytes;
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  if (exists && !error) {
    // Only root may give a file away.
    [[maybe_unused]] const auto refusal = fs::changeFileOwnership(temporary->FD, status.getUser(), status.getGroup());
    error = fs::setPermissions(temporary->FD, status.permissions());
  }
  if (!error && fsync(temporary->FD) != 0) error = llvm::errnoAsErrorCode();
  llvm::Error failure =
      error ? llvm::joinErrors(llvm::errorCodeToError(error), temporary->discard()) : temporary->keep(real);
  if (failure) throw InputError("cannot write it: {}", llvm::toString(std::move(failure)));
}

}  // namespace lds
