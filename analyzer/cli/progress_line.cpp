#include "analyzer/cli/progress_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>

#include <utility>
#include "support/text.h"

namespace lds {
namespace {

constexpr std::chrono::milliseconds kQuietTime(500);
constexpr std::string_view kErase = "\r\x1b[K";

void put(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

/// Dying of the signal tells the shell to stop a loop or a script too.
void erase_and_die(int signal) {
  put(kErase);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace

ProgressLine::~ProgressLine() {
  if (is_shown_) put(kErase);
}

void ProgressLine::show(std::size_t done, std::size_t all, const std::string& name) {
  const auto elapsed = std::chrono::steady_clock::now() - start_;
  if (elapsed < kQuietTime) return;
  if (!std::exchange(is_shown_, true)) {
    for (const int signal : {SIGINT, SIGTERM}) {
      if (std::signal(signal, erase_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
  }
  const std::string line = fmt::format("[{}/{}] {} s: {}", done, all,
                                       std::chrono::floor<std::chrono::seconds>(elapsed).count(), printable_line(name));
  put(std::string(kErase) + line.substr(0, terminal_width() - 1));
}

}  // namespace lds
