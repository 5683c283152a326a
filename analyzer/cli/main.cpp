#include <llvm/Support/Process.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <string>
#include <vector>

#include "analyzer/cache/cache.h"
#include "analyzer/cli/crash_handler.h"
#include "analyzer/cli/progress_line.h"
#include "analyzer/cli/run.h"
#include "analyzer/project/source_file.h"
#include "support/input_error.h"

namespace {

using llvm::sys::Process;

bool print(const std::string& text, std::FILE* stream) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

std::string read_input() {
  std::string bytes;
  std::array<char, BUFSIZ> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), stdin)) {
    bytes.append(chunk.data(), count);
    if (bytes.size() > lds::kLargestSource)
      throw lds::InputError("standard input is larger than the limit of {} MiB", lds::kLargestSource >> 20);
  }
  if (std::ferror(stdin) != 0) throw lds::InputError("cannot read standard input");
  return bytes;
}

lds::Outcome run_here(const std::vector<std::string>& arguments) {
  const bool wants_colour = Process::GetEnv("NO_COLOR").value_or("").empty();
  lds::ProcessEnvironment environment{wants_colour && Process::StandardOutHasColors(),
                                      wants_colour && Process::StandardErrHasColors(), read_input};
  environment.cache_folder = lds::Cache::usual_folder();
  lds::ProgressLine progress;
  if (Process::StandardErrIsDisplayed() && Process::GetEnv("TERM") != "dumb")
    environment.show_progress = std::bind_front(&lds::ProgressLine::show, &progress);
  return lds::run(arguments, environment);
}

}  // namespace

int main(int argc, char** argv) {
  lds::install_crash_handler();
  std::signal(SIGXFSZ, SIG_IGN);  // A write beyond the limit on a file's size then fails like any other.
  const lds::Outcome outcome = run_here({argv + 1, argv + argc});
  const bool printed = print(outcome.output, stdout);
  if (!printed) std::perror("lds-lint: cannot write the report");
  print(outcome.errors, stderr);
  return static_cast<int>(printed ? outcome.status : lds::ExitStatus::failure);
}
