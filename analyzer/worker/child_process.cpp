#include "analyzer/worker/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/thread.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <new>
#include <vector>

#include "analyzer/cache/serialise.h"
#include "analyzer/project/write_all.h"
#include "support/input_error.h"

namespace lds {
namespace {

constexpr std::size_t kPipeBytes = 1 << 16;

constexpr int kHeapStepBytes = 8 << 20;

constexpr int kGaveUp = 70;
constexpr int kOutOfMemory = 71;

/// For the handlers, which take no context.
int child_output = -1;

/// What a child sends is a series of these, each followed by its size and its bytes.
enum class Message : char { progress, output, reason };
constexpr std::size_t kHeaderBytes = 1 + sizeof(std::size_t);

void send(Message kind, std::string_view bytes) {
  if (!write_all(child_output, static_cast<char>(kind) + to_bytes(bytes.size())) || !write_all(child_output, bytes))
    _exit(kGaveUp);
}

[[noreturn]] void give_up(std::string_view reason) {
  send(Message::reason, reason);
  _exit(kGaveUp);
}

/// The process dies of SIGALRM after so many seconds, or with 0 not at all.
void set_timer(double seconds) {
  const auto microseconds = static_cast<std::int64_t>(std::ceil(seconds * 1e6));
  const itimerval timer = {.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

/// The parent knows the end of the output by its size, and so need not wait for the process to be torn down.
[[noreturn]] void deliver(const std::string& output) {
  set_timer(0);  // The parent may be busy for a while.
  send(Message::output, output);
  _exit(0);
}

[[noreturn]] void run_task(const Task& task) {
  try {
    deliver(task.run([](const std::string& progress) { send(Message::progress, progress); }));
  } catch (const std::exception& error) {
    give_up(error.what());
  }
}

[[noreturn]] void run_child(const Task& task, pid_t parent, int output, unsigned mebibytes) {
  child_output = output;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(kGaveUp);  // It was killed before that call, so no signal will come.
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGALRM, SIGINT, SIGTERM})
    std::signal(signal, SIG_DFL);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  rlimit memory{};
  getrlimit(RLIMIT_DATA, &memory);
  memory.rlim_cur = std::min((rlim_t{mebibytes} << 20) + kTaskStackBytes, memory.rlim_max);
  // AddressSanitizer has reserved terabytes by now.
  if (LLVM_ADDRESS_SANITIZER_BUILD == 0) setrlimit(RLIMIT_DATA, &memory);
  // A thread's own arena would grow a page at a time, with a system call for each.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, kHeapStepBytes);
  set_timer(task.seconds);
  std::set_new_handler([] { _exit(kOutOfMemory); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { _exit(kOutOfMemory); });
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) { give_up(reason); });
  // The task of a task stays on the stack that it inherits. After a fork, the C library would give a new thread the
  // stack of an ancestor's thread, whose variables are still in use.
  static bool has_large_stack = false;
  if (std::exchange(has_large_stack, true)) run_task(task);
  llvm::thread(std::optional(kTaskStackBytes), [&] { run_task(task); }).join();
  _exit(kGaveUp);
}

/// Processes that have done their work. Tearing one down takes a twentieth of a small file's time, so the run goes on
/// meanwhile.
class Reaper {
 public:
  ~Reaper() {
    for (const pid_t id : ids_) waitpid(id, nullptr, 0);
  }

  void add(pid_t id) {
    std::erase_if(ids_, [](pid_t earlier) { return waitpid(earlier, nullptr, WNOHANG) != 0; });
    ids_.push_back(id);
  }

 private:
  std::vector<pid_t> ids_;
};

}  // namespace

ChildProcess::ChildProcess(const Task& task, unsigned mebibytes) {
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, as a parent may leave it, nothing can be waited for.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw InputError("cannot open a pipe: {}", llvm::sys::StrError());
  const pid_t parent = getpid();
  id_ = fork();
  const int error = errno;
  if (id_ == 0) run_child(task, parent, ends[1], mebibytes);
  close(ends[1]);
  pipe_ = ends[0];
  if (id_ > 0) return;
  close(pipe_);
  throw InputError("cannot start a process: {}", llvm::sys::StrError(error));
}

ChildProcess::~ChildProcess() {
  static Reaper reaper;
  close(pipe_);
  if (id_ < 0) return;
  kill(id_, SIGKILL);  // It is still at work only if the run has failed.
  reaper.add(id_);
}

std::optional<TaskOutcome> ChildProcess::receive() {
  const std::size_t before = received_.size();
  received_.resize(before + kPipeBytes);
  const ssize_t count = llvm::sys::RetryAfterSignal(-1, read, pipe_, received_.data() + before, kPipeBytes);
  received_.resize(before + std::max<ssize_t>(count, 0));
  if (count <= 0) return failure();
  while (received_.size() >= kHeaderBytes) {
    const auto size = from_bytes<std::size_t>(std::string_view(received_).substr(1));
    if (received_.size() < kHeaderBytes + size) break;
    const auto kind = static_cast<Message>(received_.front());
    (kind == Message::progress ? outcome_.saved : outcome_.output) = received_.substr(kHeaderBytes, size);
    received_.erase(0, kHeaderBytes + size);
    if (kind == Message::output) return ended(TaskOutcome::Ending::finished);
  }
  return std::nullopt;
}

TaskOutcome ChildProcess::ended(TaskOutcome::Ending ending) {
  outcome_.ending = ending;
  outcome_.seconds = watch_.seconds();
  return std::move(outcome_);
}

TaskOutcome ChildProcess::failure() {
  using enum TaskOutcome::Ending;
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(id_, -1), &status, 0);
  if (!WIFSIGNALED(status)) return ended(WEXITSTATUS(status) == kOutOfMemory ? out_of_memory : failed);
  outcome_.output = fmt::format("the analysis of this file crashed ({})", strsignal(WTERMSIG(status)));
  return ended(WTERMSIG(status) == SIGALRM ? out_of_time : failed);
}

}  // namespace lds
