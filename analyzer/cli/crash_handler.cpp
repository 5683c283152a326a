#include "analyzer/cli/crash_handler.h"

#include <llvm/Support/Compiler.h>
#include <llvm/Support/ErrorHandling.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "analyzer/cli/run.h"
#include "analyzer/project/write_all.h"

namespace lds {
namespace {

/// It may run in a signal handler, so it allocates nothing.
[[noreturn]] void fail(const char* reason) {
  for (const char* part : {"lds-lint: error: internal failure: ", reason, "\n"}) write_all(STDERR_FILENO, part);
  _exit(static_cast<int>(ExitStatus::failure));
}

void on_signal(int signal) { fail(signal == SIGABRT ? "the program aborted" : "the program crashed"); }

}  // namespace

void install_crash_handler() {
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) { fail(reason); });
  if (LLVM_ADDRESS_SANITIZER_BUILD != 0) return;  // Its own report of a crash says more.

  // The handler needs a stack of its own, for the case that the usual one has overflowed.
  static std::array<char, 1 << 16> spare_stack;
  const stack_t stack = {.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) sigaction(signal, &action, nullptr);
}

}  // namespace lds
