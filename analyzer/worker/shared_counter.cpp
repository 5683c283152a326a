#include "analyzer/worker/shared_counter.h"

#include <llvm/Support/Errno.h>
#include <sys/mman.h>

#include "support/input_error.h"

namespace lds {

SharedCounter::SharedCounter() {
  void* page = mmap(nullptr, sizeof(*next_), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw InputError("cannot share memory between processes: {}", llvm::sys::StrError());
  next_ = new (page) std::atomic<std::size_t>(0);
}

SharedCounter::~SharedCounter() { munmap(next_, sizeof(*next_)); }

}  // namespace lds
