#include "support/process.h"

#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include <csignal>
#include <thread>
#include "support/input_error.h"
#include "support/text.h"

namespace lds {
namespace {

/// A nameless file takes a child's output, so that no pipe can fill up.
class Capture {
 public:
  Capture() {
    if (!file_) throw InputError("cannot create a temporary file: {}", std::generic_category().message(errno));
  }

  int descriptor() const { return fileno(file_.get()); }

  std::string text() const {
    std::string text(std::max<off_t>(lseek(descriptor(), 0, SEEK_END), 0), '\0');
    text.resize(std::max<ssize_t>(pread(descriptor(), text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

bool is_executable(const Path& path) {
  std::error_code ignored;
  return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, ignored);
}

}  // namespace

std::string Finished::describe() const {
  constexpr std::size_t kLinesShown = 12;
  Words lines = split(trimmed(errors), '\n');
  if (lines.size() > kLinesShown) lines.erase(lines.begin(), lines.end() - kLinesShown);
  const std::string ending = signal != 0 ? fmt::format("was killed by signal {} ({})", signal, strsignal(signal))
                                         : fmt::format("ended with status {}", status);
  return lines.empty() ? ending : fmt::format("{}:\n  {}", ending, fmt::join(lines, "\n  "));
}

Finished execute(const Command& command) {
  Words words = command.words;
  const std::optional<Path> program = find_program(words.at(0));
  if (!program) throw InputError("cannot run '{}': there is no such program, or it is not executable", words[0]);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const Capture output;
  const Capture errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!command.shows_output) posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  if (!command.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
  pid_t child = 0;
  const int error = posix_spawn(&child, program->c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw InputError("cannot run '{}': {}", words[0], std::generic_category().message(error));

  int status = 0;
  rusage usage{};
  bool has_time = command.deadline.has_value();
  for (pid_t ended = 0; ended <= 0;) {
    ended = wait4(child, &status, has_time ? WNOHANG : 0, &usage);
    if (ended < 0 && errno != EINTR)
      throw InputError("cannot wait for '{}': {}", words[0], std::generic_category().message(errno));
    if (ended != 0) continue;
    has_time = !command.deadline->has_passed();
    if (!has_time) kill(child, SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 0, WIFSIGNALED(status) ? WTERMSIG(status) : 0, output.text(),
          errors.text(), usage.ru_maxrss * 1024};
}

std::optional<Path> find_program(const std::string& name) {
  if (contains(name, "/")) return is_executable(name) ? std::optional(std::filesystem::absolute(name)) : std::nullopt;
  const char* folders = std::getenv("PATH");
  for (const std::string& folder : split(folders != nullptr ? folders : "", ':')) {
    if (!name.empty() && is_executable(Path(folder) / name)) return std::filesystem::absolute(Path(folder) / name);
  }
  return std::nullopt;
}

Words split_words(std::string_view text) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (const char c : text) {
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw InputError("a quote is not closed in: {}", text);
  return words;
}

std::string plain_word(std::string_view what, const std::string& word) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || contains("_-+=:.", std::string(1, c)); };
  if (std::ranges::all_of(word, is_plain)) return word;
  throw InputError("{} '{}' cannot be passed to the compiler, whose shell would read some of its characters", what,
                   word);
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace lds
