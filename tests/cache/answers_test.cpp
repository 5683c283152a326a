#include <catch2/catch.hpp>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "tests/support/command.h"

namespace lds::test {
namespace {

namespace fs = std::filesystem;

const std::string kKernel = "#include \"stride.h\"\n" + warp_kernel("data[t] = s[t * STRIDE];");

/// Only a file that has been at rest for a while is known by its times.
constexpr std::chrono::milliseconds kUntilAtRest(2100);

std::string stride(int words) { return "#define STRIDE " + std::to_string(words) + "\n"; }

/// A working folder with a cache of its own.
class CachedFolder : public WorkingFolder {
 public:
  /// The answer, which must be what a run with no cache says.
  std::string lint(const std::string& words = "k.cu") const {
    const Outcome cached = lds_lint(words, "", cache.path());
    const Outcome plain = lds_lint("--no-cache " + words, "", cache.path());
    CHECK(cached.output == plain.output);
    CHECK(cached.errors == plain.errors);
    return cached.output;
  }

  std::map<fs::path, fs::file_time_type> entries() const {
    std::map<fs::path, fs::file_time_type> times;
    for (const fs::directory_entry& entry : fs::directory_iterator(cache.path()))
      times[entry] = entry.last_write_time();
    return times;
  }

  ScratchFolder cache;
};

using Catch::Contains;

TEST_CASE("a changed header changes the answer, and an unchanged one is not analysed again") {
  const CachedFolder folder;
  folder.add("k.cu", kKernel);
  folder.add("stride.h", stride(2));
  if (GENERATE(false, true)) std::this_thread::sleep_for(kUntilAtRest);
  CHECK_THAT(folder.lint(), Contains("2-way"));

  const auto entries = folder.entries();
  CHECK_THAT(folder.lint(), Contains("2-way"));
  CHECK(folder.entries() == entries);

  const fs::file_time_type time = fs::last_write_time("stride.h");
  folder.add("stride.h", stride(8));
  fs::last_write_time("stride.h", time);
  CHECK_THAT(folder.lint(), Contains("8-way"));

  const auto later = folder.entries();
  folder.add("stride.h", stride(8));
  CHECK_THAT(folder.lint(), Contains("8-way"));
  CHECK(folder.entries() == later);
}

TEST_CASE("a header that appears, hides another or goes away changes the answer") {
  const CachedFolder folder;
  folder.add(".git/HEAD", "");
  folder.add("src/k.cu", kKernel);
  const std::string words = "src/k.cu -- -Ifirst -Isecond";
  CHECK_THAT(folder.lint(words), !Contains("-way"));
  folder.add("far/away/stride.h", stride(2));
  CHECK_THAT(folder.lint(words), Contains("2-way"));
  folder.add("second/stride.h", stride(4));
  CHECK_THAT(folder.lint(words), Contains("4-way"));
  folder.add("first/stride.h", stride(8));
  CHECK_THAT(folder.lint(words), Contains("8-way"));
  fs::create_symlink("../far/away/stride.h", "src/stride.h");
  CHECK_THAT(folder.lint(words), Contains("2-way"));
  fs::remove("src/stride.h");
  fs::remove_all("first");
  CHECK_THAT(folder.lint(words), Contains("4-way"));
}

TEST_CASE("a link that comes to lead elsewhere changes the answer, even if its file was known by another name") {
  const CachedFolder folder;
  folder.add("k.cu", "#include \"first.h\"\n" + kKernel);
  folder.add("first.h", "#pragma once\n" + stride(2));
  fs::create_symlink("first.h", "stride.h");
  CHECK_THAT(folder.lint(), Contains("2-way"));
  fs::remove("stride.h");
  folder.add("stride.h", "#undef STRIDE\n" + stride(4));
  CHECK_THAT(folder.lint(), Contains("4-way"));
}

TEST_CASE("a copy that becomes a hard link changes the answer") {
  const CachedFolder folder;
  folder.add("k.cu", "#include \"first.h\"\n" + kKernel);
  for (const char* name : {"first.h", "stride.h"})
    folder.add(name, "#pragma once\n#ifdef STRIDE\n#define STRIDE 4\n#else\n#define STRIDE 2\n#endif\n");
  CHECK_THAT(folder.lint(), Contains("4-way"));
  fs::remove("stride.h");
  fs::create_hard_link("first.h", "stride.h");
  CHECK_THAT(folder.lint(), Contains("2-way"));
}

TEST_CASE("the time of day has no part in an answer") {
  const CachedFolder folder;
  folder.add("k.cu", kKernel);
  folder.add("stride.h", "#define STRIDE (__DATE__[9] == '7' && __TIMESTAMP__[22] == '7' ? 2 : 4)");  // Of 1970.
  unsetenv("SOURCE_DATE_EPOCH");
  CHECK_THAT(folder.lint(), Contains("2-way"));
}

TEST_CASE("a missing -include file is noted at the source") {
  const CachedFolder folder;
  folder.add("k.cu", warp_kernel("data[t] = s[t];"));
  CHECK_THAT(folder.lint("k.cu -- -include absent.h"), Catch::StartsWith("k.cu: note: read without 'absent.h'"));
}

TEST_CASE("an edit follows a header whose folder has moved behind a link") {
  const CachedFolder folder;
  folder.add("k.cu", "#include \"current/tile.h\"\nvoid f(float* p) { k<<<1, dim3(32, 32)>>>(p); }\n");
  folder.add("old/tile.h", R"(__global__ void k(float* p) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  p[threadIdx.x] = tile[threadIdx.x][threadIdx.y];
})");
  fs::create_directory_symlink("old", "current");
  std::this_thread::sleep_for(kUntilAtRest);
  CHECK_THAT(folder.lint("--diff k.cu"), Contains("+++ b/old/tile.h"));
  fs::rename("old", "new");
  fs::remove("current");
  fs::create_directory_symlink("new", "current");
  CHECK_THAT(folder.lint("--diff k.cu"), Contains("+++ b/new/tile.h"));
}

TEST_CASE("flags, options, config, architecture files and the environment each change the answer") {
  const CachedFolder folder;
  folder.add("k.cu", kKernel);
  folder.add("stride.h", "#ifndef STRIDE\n#define STRIDE n\n#endif\n");
  CHECK_THAT(folder.lint("k.cu -- -DSTRIDE=2"), Contains("2-way"));
  CHECK_THAT(folder.lint("k.cu -- -DSTRIDE=4"), Contains("4-way"));
  CHECK_THAT(folder.lint("--arg n=8 k.cu"), Contains("8-way"));
  CHECK_THAT(folder.lint("--arg n=8 --block 16 k.cu"), Contains("4-way"));
  CHECK_THAT(folder.lint("--arg n=8 --arch gfx942 k.cu"), Contains("ds_read"));

  folder.add(".lds-lint.yaml", "launches:\n  k: n=16\n");
  CHECK_THAT(folder.lint(), Contains("16-way"));
  fs::remove(".lds-lint.yaml");

  for (const int banks : {32, 16}) {
    folder.add(
        "chip.yaml",
        "format: 1\nname: chip\nbased_on: sm_90\nrules:\n  - {operations: load, bytes: 4, groups: 0-31, banks: " +
            std::to_string(banks) + ", evidence: assumed, source: a test}\n");
    CHECK_THAT(folder.lint("--arch chip.yaml k.cu -- -DSTRIDE=4"), Contains(std::to_string(128 / banks) + "-way"));
  }

  fs::remove("stride.h");
  folder.add("elsewhere/stride.h", stride(2));
  CHECK_THAT(folder.lint(), !Contains("-way"));
  setenv("CPATH", "elsewhere", 1);
  CHECK_THAT(folder.lint(), Contains("2-way"));
  unsetenv("CPATH");
}

TEST_CASE("a damaged cache is rebuilt without a word, and one that cannot be written does no harm") {
  const CachedFolder folder;
  folder.add("k.cu", read_file(project_path("examples/transpose.hip")));
  const std::string answer = folder.lint();
  const std::size_t count = folder.entries().size();
  for (const auto& [entry, time] : folder.entries()) fs::resize_file(entry, fs::file_size(entry) / 2);
  CHECK(folder.lint() == answer);
  const auto rebuilt = folder.entries();
  CHECK(rebuilt.size() == count);
  CHECK(folder.lint() == answer);
  CHECK(folder.entries() == rebuilt);

  const Outcome outcome = lds_lint("k.cu", "", "k.cu/no/folder");
  CHECK(outcome.output == answer);
  CHECK(outcome.errors.empty());
}

TEST_CASE("a run with --no-cache leaves the cache alone") {
  const CachedFolder folder;
  folder.add("k.cu", warp_kernel("data[t] = s[t * 2];"));
  CHECK_THAT(lds_lint("--no-cache k.cu", "", folder.cache.path()).output, Contains("2-way"));
  CHECK(folder.entries().empty());
}

TEST_CASE("the precompiled prelude gives the answers that its text does", "[slow]") {
  const CachedFolder folder;
  const std::string file = GENERATE("ladder.cu", "widths.cu", "fresh.cu", "libraries.cu");
  folder.lint("--format json " + project_path("tests/data/cases/" + file).string());
  if (file != "libraries.cu")
    folder.lint("--format json --arch gfx942 " + project_path("tests/data/cases/" + file).string());
}

TEST_CASE("a user's header in the place of a library's is followed even from within the prelude") {
  const CachedFolder folder;
  // The first reading lacks std::min, and so the second has the library's headers.
  folder.add("k.cu", warp_kernel("data[std::min(t, 31)] = s[t * STRIDE];"));
  for (const int words : {2, 4}) {
    folder.add("own/cstring", stride(words) + "#include_next <cstring>\n");
    CHECK_THAT(folder.lint("--arch gfx942 k.cu -- -Iown"), Contains(std::to_string(words) + "-way"));
  }
}

}  // namespace
}  // namespace lds::test
