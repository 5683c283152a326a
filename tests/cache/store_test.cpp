#include <catch2/catch.hpp>

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "analyzer/cache/cache.h"
#include "analyzer/cache/eviction.h"
#include "analyzer/cache/serialise.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

namespace fs = std::filesystem;

std::uintmax_t bytes_in(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) bytes += entry.file_size();
  return bytes;
}

std::string entry_in(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(kEntryPrefix)) return entry.path().filename();
  }
  return "";
}

TEST_CASE("values come back from their bytes, and keys that differ do not run together") {
  using Value = std::tuple<std::map<std::string, std::vector<int>>, std::optional<double>, std::optional<char>>;
  const Value value = {{{"a", {1, -2}}, {"", {}}}, 0.5, std::nullopt};
  CHECK(from_bytes<Value>(to_bytes(value)) == value);
  CHECK_THROWS_AS(from_bytes<Value>(to_bytes(value).substr(0, 20)), std::length_error);
  CHECK(to_bytes(std::string("ab"), std::string("c")) != to_bytes(std::string("a"), std::string("bc")));
}

TEST_CASE("an entry with any byte changed, or cut short anywhere, is not found") {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  cache.keep("key", "the value");
  REQUIRE(cache.find("key")->value == "the value");
  CHECK_FALSE(cache.find("other key"));

  const std::string name = entry_in(folder.path());
  const std::string whole = read_file(folder.path() / name);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 0x41;
    for (const std::string& damaged : {changed, whole.substr(0, at)}) {
      folder.write(name, damaged);
      CHECK_FALSE(cache.find("key"));
    }
  }
}

TEST_CASE("an entry that has been found stays whole, whatever becomes of its file") {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  const std::string value(200000, 'a');
  cache.keep("key", value);
  const std::optional<Cache::Entry> entry = cache.find("key");
  folder.write(entry_in(folder.path()), "short");
  CHECK((entry && entry->value == value));
}

TEST_CASE("the cache stays within its size, and leaves other files alone") {
  constexpr std::uint64_t kRoom = 1 << 20;
  const ScratchFolder folder;
  const std::string other = folder.write("notes.txt", "mine");
  const Cache cache(folder.path(), kRoom);
  for (int number = 0; number < 200; ++number) {
    cache.keep(std::to_string(number), std::string(20000, 'x'));
    CHECK(bytes_in(folder.path()) <= kRoom);
  }
  CHECK(bytes_in(folder.path()) > kRoom / 2);
  CHECK(read_file(other) == "mine");
}

TEST_CASE("an entry that is in use outlasts those that are not") {
  const ScratchFolder folder;
  const Cache cache(folder.path(), 1 << 20);
  for (const char* key : {"used", "idle"}) cache.keep(key, "value");
  for (int number = 0; number < 100; ++number) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path()))
      fs::last_write_time(entry, entry.last_write_time() - std::chrono::hours(1));
    REQUIRE(cache.find("used"));
    cache.keep(std::to_string(number), std::string(20000, 'x'));
  }
  CHECK_FALSE(cache.find("idle"));
}

TEST_CASE("a link, a pipe or another user's file in the cache is neither read nor written") {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  cache.keep("key", "value");
  const fs::path entry = folder.path() / entry_in(folder.path());
  if (geteuid() == 0) {
    REQUIRE(chown(entry.c_str(), 1, 1) == 0);
    CHECK_FALSE(cache.find("key"));
  }

  const ScratchFolder elsewhere;
  const std::string other = elsewhere.write("notes.txt", "mine");
  const bool is_link = GENERATE(false, true);
  for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(folder.path()), {})) {
    fs::remove(path);
    REQUIRE((is_link ? symlink(other.c_str(), path.c_str()) : mkfifo(path.c_str(), S_IRWXU)) == 0);
  }
  CHECK_FALSE(cache.find("key"));
  cache.keep("key", "value");
  CHECK(cache.find("key"));
  CHECK(read_file(other) == "mine");
}

TEST_CASE("while other runs write an entry and are killed, it is always whole") {
  constexpr std::size_t kBytes = 200000;
  const ScratchFolder folder;
  const Cache cache(folder.path());
  cache.keep("key", std::string(kBytes, 'a'));
  for (int round = 0; round < 5; ++round) {
    std::vector<pid_t> writers;
    for (const char letter : {'b', 'c'}) {
      writers.push_back(fork());
      REQUIRE(writers.back() >= 0);
      if (writers.back() != 0) continue;
      for (int time = 0; time < 200; ++time) cache.keep("key", std::string(kBytes, letter));
      _exit(0);
    }
    for (const pid_t writer : writers) {
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
      kill(writer, SIGKILL);
      waitpid(writer, nullptr, 0);
      const std::optional<Cache::Entry> entry = cache.find("key");
      REQUIRE(entry);
      CHECK(std::cmp_equal(std::ranges::count(entry->value, entry->value.front()), kBytes));
    }
  }
}

}  // namespace
}  // namespace lds::test
