#pragma once

namespace lds {

/// Makes the failures that no `catch` can see end the process as any other failure does, with a message and exit
/// status 2. Those are a crash, an overflow of the stack, an abort, and a fatal error in LLVM.
void install_crash_handler();

}  // namespace lds
